// Commands on devices: tasks that bring their own OpenCL calls, for a queue that they are given.
//
// Nothing watches a command while nothing needs its end. A thread that waits for one, or submits
// many, collects those that have ended. The device's thread does so only while a task is held up.
#pragma once

#include "tasks/graph/engine.hpp"

namespace kernelbind::tasks {

/// Adds the events that a runnable command must wait for.
void add_wait_events(Task &task);
/// Without the lock. It leaves a failure in the task's `last_error`.
void enqueue_command(Task &task);
/// With the lock again.
void report_enqueued(Engine &engine, Task &task);

/// Finishes the commands that have ended.
void collect_commands(Engine &engine, Place &place);
/// Whether the device's thread must look out for their ends.
bool must_watch(const Engine &engine, const Place &place);
/// Call after progress(), when a command may have been held up.
void wake_watchers(Engine &engine);

/// Called by finish().
void end_command(Engine &engine, Task &task, const std::shared_ptr<const TaskFailure> &failure);
void print_failure(const TaskFailure &failure);

} // namespace kernelbind::tasks
