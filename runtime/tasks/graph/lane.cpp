#include "tasks/graph/lane.hpp"

#include "tasks/graph/device_queues.hpp"

#include <cstdio>

namespace kernelbind::tasks {
namespace {

void read_times(const Task &task) {
  kb::detail::commands::times &times = *task.timed;
  const kb::event first = std::move(times.first_step);
  cl_event start = first ? first.handle() : task.event;
  times.ended = profiled(task.event, CL_PROFILING_COMMAND_END).value_or(0);
  times.started = profiled(start, CL_PROFILING_COMMAND_START).value_or(times.ended);
  times.submitted = profiled(start, CL_PROFILING_COMMAND_QUEUED).value_or(times.started);
}

/// False if it has not ended, or follows one of another lane whose end has not been seen.
bool collect_first(Engine &engine, Lane &lane) {
  Task &task = *lane.queued.front();
  if (task.blockers > 0)
    return false;
  const cl_int status = execution_status(task.event);
  if (status > CL_COMPLETE)
    return false;
  std::exception_ptr cause;
  if (status < 0)
    cause = device_failure(status, "the command");
  else if (task.is_checked && kb_wait(&task.event, 1) != CL_SUCCESS)
    cause = std::make_exception_ptr(kb::error(kb_last_status(), kb_last_error()));
  if (task.timed)
    read_times(task);
  clReleaseEvent(task.event);
  lane.queued.pop_front();
  --engine.queued_commands;
  finish(engine, task, cause ? failure_of(task, std::move(cause)) : nullptr);
  return true;
}

} // namespace

void add_wait_events(Task &task) {
  if (task.blockers > 0)
    for (const TaskRef &before : task.predecessors)
      if (before.is_unfinished() && before.task->given_lane != task.given_lane)
        task.command->wait.push_back(kb::event::borrow(before.task->event));
}

void enqueue_command(Task &task) try {
  Place &place = *task.place;
  for (kb::detail::commands::use &use : task.command->uses)
    if (!use.region->is_foreign) {
      const Copy &copy = place.buffer_for(*use.region);
      use.memory = copy.memory;
      use.identity = copy.identity;
    }
  task.event = task.command->enqueue();
  task.command->wait.clear();
} catch (...) {
  task.last_error = std::current_exception();
}

void report_enqueued(Engine &engine, Task &task) {
  if (task.last_error)
    return recover(engine, task);
  task.given_lane->queued.push_back(&task);
  ++engine.queued_commands;
  mark_queued(engine, task);
  if (task.is_awaited)
    engine.changed.notify_all();
}

void collect_commands(Engine &engine, Place &place) {
  const auto driver = place.lock_driver();
  for (bool has_collected = true; std::exchange(has_collected, false);)
    for (const auto &lane : place.lanes)
      while (!lane->queued.empty() && collect_first(engine, *lane))
        has_collected = place.lanes.size() > 1;
  std::erase_if(place.lanes,
                [](const auto &lane) { return lane->is_closed && lane->submitted.empty(); });
}

bool must_watch(const Engine &engine, const Place &place) {
  return (engine.pending > engine.queued_commands || place.driver.is_single_threaded) &&
         std::ranges::any_of(place.lanes, [](const auto &lane) { return !lane->queued.empty(); });
}

void wake_watchers(Engine &engine) {
  if (engine.pending > engine.queued_commands)
    for (const auto &place : engine.places)
      if (!place->is_watching && must_watch(engine, *place))
        place->wake_one();
}

void end_command(Engine &engine, Task &task, const std::shared_ptr<const TaskFailure> &failure) {
  Lane &lane = *task.given_lane;
  engine.host_commands -= task.places == the_host;
  while (!lane.submitted.empty() &&
         (!lane.submitted.front().is_unfinished() || lane.submitted.front().task == &task))
    lane.submitted.pop_front();
  if (task.command)
    engine.leftovers.emplace_back(std::move(task.command));
  // The commands that a failure cancels have the same one.
  if (!failure || std::ranges::count(lane.failures, failure) > 0)
    return;
  lane.failures.push_back(failure);
  if (lane.is_closed)
    print_failure(*failure);
}

void print_failure(const TaskFailure &failure) {
  std::fprintf(stderr, "kernelbind: no handler has been told that a command failed on %s: %s\n",
               failure.place_name.c_str(), describe_cause(failure.cause).what());
}

} // namespace kernelbind::tasks
