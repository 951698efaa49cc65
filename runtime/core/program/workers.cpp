#include "core/program/workers.hpp"

#include "core/device/exit.hpp"
#include "core/device/fork.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace kernelbind {
namespace {

class Workers {
public:
  void add(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    if (stopped_)
      return;
    jobs_.push_back(std::move(job));
    if (threads_ >= std::max(1U, std::thread::hardware_concurrency()))
      return;
    try {
      std::thread(&Workers::run, this).detach();
      ++threads_;
    } catch (const std::system_error &) {
      // The job waits for a thread that runs already, or for a later one.
    }
  }

  void stop() {
    std::deque<std::function<void()>> dropped;
    std::unique_lock lock(mutex_);
    stopped_ = true;
    dropped.swap(jobs_);
    idle_.wait(lock, [&] { return threads_ == 0; });
  }

private:
  void run() {
    std::unique_lock lock(mutex_);
    while (!jobs_.empty()) {
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      try {
        std::exchange(job, nullptr)();
      } catch (const std::exception &) {
        // Whoever needs the result does the work again, and is told.
      }
      lock.lock();
    }
    --threads_;
    idle_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable idle_;
  std::deque<std::function<void()>> jobs_;
  unsigned threads_ = 0;
  bool stopped_ = false;
};

} // namespace

void run_in_background(std::function<void()> job) {
  // This may be a forked child's first work of its own.
  if (is_forked())
    protect_exit();
  immortal_per_process<Workers>().add(std::move(job));
}

void stop_background_work() { immortal_per_process<Workers>().stop(); }

} // namespace kernelbind
