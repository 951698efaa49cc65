// A forked child has none of its parent's threads, and some drivers wait for theirs for ever.
#pragma once

#include "core/device/device.hpp"
#include "os/process.hpp"

#include <span>

namespace kernelbind {

/// Whether this process is a copy, made by fork, of one that had loaded the runtime.
bool is_forked();

/// Call these where drivers start their threads.
void note_context(cl_device_id device);
void note_queue(const DeviceFacts &device);

/// Whether the device's driver was started before a fork, and is known not to go on after one.
bool is_lost_to_fork(const DeviceFacts &device);

/// The same for a queue that the runtime need not know. False if the driver cannot be asked.
bool is_lost_to_fork(cl_command_queue queue) noexcept;

/// Throws if is_lost_to_fork().
void refuse_after_fork(const DeviceFacts &device);
void refuse_after_fork(cl_command_queue queue);

/// Throws if one of the events is unfinished, and lost with its queue.
void refuse_after_fork(std::span<const cl_event> events);

/// As immortal(), for a `State` that has threads: a child gets a new one.
template <class State>
State &immortal_per_process() {
  static State *state = [] {
    os::on_fork_in_child([] { state = new State; });
    return new State;
  }();
  return *state;
}

} // namespace kernelbind
