// A thread that does jobs in the order that they were posted.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace kernelbind::builtins {

class Worker {
public:
  /// Waits for the jobs.
  ~Worker();

  template <class Job>
  std::future<void> post(Job job) {
    return add(std::packaged_task<void()>(std::move(job)));
  }

private:
  std::future<void> add(std::packaged_task<void()> job);
  void run();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<void()>> jobs_;
  bool stopping_ = false;
  std::thread thread_{&Worker::run, this};
};

} // namespace kernelbind::builtins
