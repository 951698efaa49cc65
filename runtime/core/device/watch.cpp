#include "core/device/watch.hpp"

#include "core/device/fork.hpp"
#include "support/callbacks.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace kernelbind {
namespace {

constexpr std::chrono::microseconds shortest_pause{50};
constexpr std::chrono::microseconds longest_pause{5'000};
constexpr int max_tries = 50;

/// Polls events on a thread of its own, and callbacks only wake it: drivers skip the callbacks of
/// some failed or finished events, and a callback is no safe place to enter a driver.
class Watcher {
public:
  void add(Ref<cl_event> event, Continuation then) {
    // Without the callback, polling still finds the event.
    call_back_at_end(event.get(), wake, this);
    std::list<Watch> watch;
    watch.push_back({std::move(event), std::move(then)});
    const std::lock_guard lock(mutex_);
    if (!running_)
      std::thread(&Watcher::run, this).detach();
    running_ = true;
    added_.splice(added_.end(), watch);
    woken_ = true;
    changed_.notify_one();
  }

  /// Waits for a look at every event that begins after this call.
  void catch_up() {
    std::unique_lock lock(mutex_);
    // A release may run a callback of the user's on the watcher's own thread.
    if (!running_ || thread_ == std::this_thread::get_id())
      return;
    const uint64_t wanted = rounds_begun_ + 1;
    woken_ = true;
    changed_.notify_one();
    round_ended_.wait(lock, [&] { return rounds_ended_ >= wanted; });
  }

private:
  struct Watch {
    Ref<cl_event> event;
    Continuation then;
    int failed_queries = 0;
  };

  static void CL_CALLBACK wake(cl_event, cl_int, void *self) {
    Watcher &watcher = *static_cast<Watcher *>(self);
    const std::lock_guard lock(watcher.mutex_);
    watcher.woken_ = true;
    watcher.changed_.notify_one();
  }

  static bool resolve(Watch &watch) {
    cl_int status = CL_QUEUED;
    if (const cl_int failure = clGetEventInfo(watch.event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof status, &status, nullptr))
      status = ++watch.failed_queries < max_tries ? CL_QUEUED : failure;
    if (status > CL_COMPLETE)
      return false;
    watch.event.reset();
    std::exchange(watch.then, nullptr)(status);
    return true;
  }

  [[noreturn]] void run() {
    std::list<Watch> watches;
    auto pause = shortest_pause;
    for (;;) {
      {
        std::unique_lock lock(mutex_);
        thread_ = std::this_thread::get_id();
        rounds_ended_ = rounds_begun_;
        round_ended_.notify_all();
        const auto woken = [&] { return woken_; };
        if (watches.empty())
          changed_.wait(lock, woken);
        else
          changed_.wait_for(lock, pause, woken);
        // A callback may run just before the event's status shows the change.
        pause = std::exchange(woken_, false) ? shortest_pause : std::min(2 * pause, longest_pause);
        watches.splice(watches.end(), added_);
        ++rounds_begun_;
      }
      watches.remove_if(resolve);
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_, round_ended_;
  uint64_t rounds_begun_ = 0, rounds_ended_ = 0;
  std::thread::id thread_;
  std::list<Watch> added_;
  bool woken_ = false;
  bool running_ = false;
};

} // namespace

void when_finished(Ref<cl_event> event, Continuation then) {
  immortal_per_process<Watcher>().add(std::move(event), std::move(then));
}

void keep_until(cl_event event, std::shared_ptr<const void> memory) noexcept {
  try {
    when_finished(retain(event), [memory](cl_int) {});
  } catch (const std::exception &) {
    clWaitForEvents(1, &event);
  }
}

void release_finished() { immortal_per_process<Watcher>().catch_up(); }

void set_user_event(cl_event user_event, cl_int status) noexcept {
  for (int tries = 0; tries < max_tries; ++tries) {
    if (clSetUserEventStatus(user_event, status) == CL_SUCCESS)
      return;
    std::this_thread::sleep_for(shortest_pause);
  }
}

} // namespace kernelbind
