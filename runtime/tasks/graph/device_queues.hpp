// The commands that a graph has on one device.
#pragma once

#include "tasks/graph/engine.hpp"

namespace kernelbind::tasks {

/// In nanoseconds.
std::optional<cl_ulong> profiled(cl_event event, cl_profiling_info moment);
cl_int execution_status(cl_event event);
/// The driver may not do so, and gives no sign of that.
void raise_at_end(cl_event event, Signal &signal);
std::exception_ptr device_failure(cl_int status, const char *what);

/// A kernel or a copy, from its enqueue until the graph has heard of its end.
struct Command {
  Task *task = nullptr;
  Transfer transfer{};
  kb::event event{};
  std::optional<kb::trace_span> span{};
  double expected_seconds = 0;
  /// By the host's clock, and only for a copy.
  double enqueued_at = 0;
  /// Negative unless the launch reconfigured the device: the time that this took.
  double reconfiguration_seconds = -1;
  bool has_callback = false;

  /// Negative if the driver does not tell.
  double seconds = -1;
  std::exception_ptr failure{};
};

/// In-order queues: one for each direction of copies, and a lane for each kernel that runs at once.
/// Only the device's thread uses them, and without the graph's lock.
class DeviceQueues {
public:
  explicit DeviceQueues(const Place &place);

  /// Each throws if the command cannot be queued.
  void copy(const Transfer &transfer);
  /// `behind` are the task's unfinished predecessors.
  void launch(Task &task, std::span<Task *const> behind, size_t instances, bool reconfigures);

  void flush();
  void flush(cl_command_queue queue) const;
  /// Moves out the commands that have ended.
  void collect(std::vector<Command> &ended);
  /// Asks the driver to raise `signal` when collect() is worth calling.
  void call_back(Signal &signal);

  bool is_idle() const;
  size_t busy_lanes() const;

private:
  struct Queue {
    kb::queue handle;
    std::deque<Command> commands;
    bool needs_flush = false;
    /// By the host's clock, and by the device's.
    double last_copy_end = 0;
    cl_ulong last_kernel_end = 0;
  };

  static constexpr size_t uploads = 0, downloads = 1, first_lane = 2;

  void add_queue(kb::queue handle, const std::string &role);
  size_t choose_lane(size_t instances);
  void time(Queue &queue, Command &command) const;

  const Place &place_;
  std::deque<Queue> queues_;
  std::vector<kb_arg> arguments_;
  std::vector<cl_event> wait_;
};

} // namespace kernelbind::tasks
