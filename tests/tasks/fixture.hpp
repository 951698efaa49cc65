#pragma once

#include "jobs.kb.hpp"
#include "support/comes_true.hpp"
#include "support/platform.hpp"

#include <kernelbind/tasks.hpp>

#include <condition_variable>
#include <mutex>

namespace kernelbind::test {

using Numbers = std::vector<cl_uint>;

/// One local size for all, as PoCL compiles a kernel anew for each.
inline kb::launch items(size_t count) { return kb::launch(count).local(1); }

inline kb::graph_options one_device() {
  kb::graph_options options;
  options.devices = {{kb::default_device()}};
  options.host_threads = 2;
  return options;
}

inline kb::graph_statistics on_device(const kb::graph &graph, size_t index = 0) {
  return graph.statistics().at(index + 1);
}

template <class Action>
kb::task_error failure_of(Action action) {
  try {
    action();
  } catch (const kb::task_error &error) {
    return error;
  }
  throw std::logic_error("no task failed");
}

/// Holds up a host task. A test that would hang fails instead.
class Gate {
public:
  void open() {
    const std::lock_guard lock(mutex_);
    is_open_ = true;
    opened_.notify_all();
  }

  void pass() {
    std::unique_lock lock(mutex_);
    if (!opened_.wait_for(lock, std::chrono::seconds(60), [&] { return is_open_; }))
      throw std::runtime_error("the gate was never opened");
  }

private:
  std::mutex mutex_;
  std::condition_variable opened_;
  bool is_open_ = false;
};

} // namespace kernelbind::test
