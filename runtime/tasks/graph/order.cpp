// Dependencies between tasks, and how a failure travels along them.
#include "tasks/graph/lane.hpp"

namespace kernelbind::tasks {
namespace {

/// More tasks than this are worth a join, if others will follow them too.
constexpr size_t most_unjoined = 4;

void add_edge(Engine &engine, Task &from, Task &to, bool can_chain) {
  // I/O is never chained. It cannot be undone if it is cancelled, and its failures, which are
  // common, can fail or hang the commands that a driver has behind it.
  can_chain = can_chain && !from.does_io && !to.does_io && !(to.command && to.command->reads_host);
  const bool is_queued = from.stage == Stage::queued;
  if (!from.successors.empty() && from.successors.back().task == &to) {
    if (!can_chain && std::exchange(from.successors.back().can_chain, false) && is_queued)
      ++to.unqueued_blockers;
    return;
  }
  from.successors.push_back({&to, can_chain});
  ++engine.edges;
  ++to.blockers;
  if (!can_chain || !is_queued)
    ++to.unqueued_blockers;
  // Nothing is queued behind the host.
  if (can_chain && from.places != the_host)
    to.predecessors.push_back({&from, from.serial});
}

/// Later tasks need not follow the region's users, as they will follow one that does.
void forget_users(Region &region) {
  region.writer = nullptr;
  for (Use *read = std::exchange(region.readers, nullptr); read; read = read->next)
    read->reader = nullptr;
}

void enter(Engine &engine, Task &task, Use &use) {
  Region &region = *use.region;
  ++region.references;
  ++region.open_uses;
  if (use.writes()) {
    forget_users(region);
    region.writer = &task;
    engine.regions.note(region, Region::being_written);
  } else if (use.access != KB_ACCESS_NONE) {
    use.reader = &task;
    use.next = std::exchange(region.readers, &use);
    if (use.next)
      use.next->previous = &use;
    engine.regions.note(region, Region::being_read);
  }
}

/// The caller must give it a predecessor, or it never finishes.
Task &new_join(Engine &engine) {
  Task &join = unused_task(engine);
  join.serial = ++engine.last_serial;
  join.stage = Stage::waiting;
  join.places = the_host;
  join.is_join = true;
  ++engine.pending;
  return join;
}

/// Replaces many readers by one join.
void join_readers(Engine &engine, Region &region) {
  size_t count = 0;
  for (const Use *read = region.readers; read && count <= most_unjoined; read = read->next)
    ++count;
  if (count <= most_unjoined)
    return;
  Task &join = new_join(engine);
  for (Use *read = std::exchange(region.readers, nullptr); read; read = read->next)
    add_edge(engine, *std::exchange(read->reader, nullptr), join, false);
  enter(engine, join, join.uses.emplace_back(Use{&region, KB_ACCESS_READ}));
}

void join_writers(Engine &engine, std::vector<TaskRef> &writers) {
  std::erase_if(writers, [](const TaskRef &writer) { return !writer.is_unfinished(); });
  if (writers.size() <= most_unjoined)
    return;
  Task &join = new_join(engine);
  for (const TaskRef &writer : writers)
    add_edge(engine, *writer.task, join, false);
  writers = {{&join, join.serial}};
}

// Data passes between two regions through the host, so only when the first task has finished. That
// is why no task is chained to the user of a region that only overlaps its own.

void follow_overlaps_to_read(Engine &engine, Task &task, Region &region) {
  std::vector<TaskRef> &writers = region.overlapping_writers;
  if (region.readers) {
    join_writers(engine, writers);
  } else {
    writers.clear();
    for (const Region *other : engine.regions.overlapping(region, Region::being_written))
      writers.push_back({other->writer, other->writer->serial});
  }
  for (const TaskRef &writer : writers)
    add_edge(engine, *writer.task, task, false);
}

void follow_overlaps_to_write(Engine &engine, Task &task, Region &region) {
  for (Region *other : engine.regions.overlapping(region, Region::being_written)) {
    add_edge(engine, *other->writer, task, false);
    if (region.extent.covers(other->extent))
      other->writer = nullptr;
  }
  for (Region *other : engine.regions.overlapping(region, Region::being_read)) {
    const bool is_covered = region.extent.covers(other->extent);
    if (!is_covered)
      join_readers(engine, *other);
    for (const Use *read = other->readers; read; read = read->next)
      add_edge(engine, *read->reader, task, false);
    if (is_covered)
      forget_users(*other);
    else
      other->overlapping_writers.push_back({&task, task.serial});
  }
}

void follow(Engine &engine, Task &task, const Use &use) {
  Region &region = *use.region;
  const bool can_chain = task.places != the_host;
  if (region.writer)
    add_edge(engine, *region.writer, task, can_chain);
  if (!use.writes())
    return follow_overlaps_to_read(engine, task, region);
  for (const Use *read = region.readers; read; read = read->next)
    add_edge(engine, *read->reader, task, can_chain);
  follow_overlaps_to_write(engine, task, region);
}

void leave(Engine &engine, const Task &task, const Use &use) {
  Region &region = *use.region;
  if (region.writer == &task)
    region.writer = nullptr;
  if (use.reader) {
    (use.previous ? use.previous->next : region.readers) = use.next;
    if (use.next)
      use.next->previous = use.previous;
  }
  // A wait() will need it, and the copy can run beside the remaining tasks.
  if (--region.open_uses == 0 && engine.full_waits > 0 && !engine.is_cancelling)
    start_download(engine, region);
  release(engine, region);
}

void list_if_due(Engine &engine, Task &task) {
  if (task.stage == Stage::waiting &&
      (task.blockers == 0 || (task.unqueued_blockers == 0 && !task.has_declined_chain)))
    list(engine, task);
}

/// Call after all of a region has been given new contents.
void clear_poison(Engine &engine, Region &region) {
  region.poisoned_by.reset();
  for (Region *other : engine.regions.overlapping(region, Region::poisoned))
    if (region.extent.covers(other->extent))
      other->poisoned_by.reset();
}

void record_result(Engine &engine, Task &task, std::shared_ptr<const TaskFailure> own) {
  // Drivers differ in the status of a kernel behind a failed one, so its inputs decide.
  const std::shared_ptr<const TaskFailure> inherited = poisoned_input(engine, task);
  const std::shared_ptr<const TaskFailure> &failure = inherited ? inherited : own;
  if (task.outcome) {
    *task.outcome = {.is_known = true, .failure = failure};
    if (const Use &use = task.uses.front(); use.writes() && (failure || use.discards))
      clear_poison(engine, *use.region);
    engine.changed.notify_all();
    return;
  }
  if (task.given_lane)
    end_command(engine, task, failure);
  else if (inherited)
    ++engine.cancelled;
  else if (own)
    record_failure(engine, own);
  using enum History::Result;
  engine.history.end(task, inherited ? cancelled : own ? failed : done);
  for (const Use &use : task.uses) {
    if (failure && use.writes())
      poison(engine, *use.region, failure);
    else if (use.discards && use.writes() && !engine.poisoned.empty())
      clear_poison(engine, *use.region);
  }
}

} // namespace

Task &unused_task(Engine &engine) {
  if (engine.unused_tasks.empty())
    return *engine.all_tasks.emplace_back(std::make_unique<Task>());
  Task &task = *engine.unused_tasks.back();
  engine.unused_tasks.pop_back();
  return task;
}

void add_dependency(Engine &engine, TaskRef before, Task &task) {
  if (before.task && before.is_unfinished())
    add_edge(engine, *before.task, task, task.places != the_host);
}

void add_task(Engine &engine, Task &task) {
  task.serial = ++engine.last_serial;
  task.stage = Stage::waiting;
  if (task.given_lane) {
    task.number = ++engine.submitted;
    task.work = &engine.unmeasured;
  } else if (!task.outcome) {
    task.number = ++engine.submitted;
    task.work = &work_of(engine, task);
    engine.history.add(task);
  }
  for (const Use &use : task.uses)
    if (use.access != KB_ACCESS_NONE)
      follow(engine, task, use);
  for (Use &use : task.uses)
    enter(engine, task, use);
  ++engine.pending;
  list_if_due(engine, task);
}

void mark_queued(Engine &engine, Task &task) {
  task.stage = Stage::queued;
  commit_writes(engine, task);
  for (const auto [successor, can_chain] : task.successors)
    if (can_chain) {
      --successor->unqueued_blockers;
      list_if_due(engine, *successor);
    }
}

void finish(Engine &engine, Task &task, std::shared_ptr<const TaskFailure> failure) {
  if (!task.is_join)
    record_result(engine, task, std::move(failure));
  const bool was_queued = task.stage == Stage::queued;
  leave_place(task);
  for (const auto [successor, can_chain] : task.successors) {
    --successor->blockers;
    if (!can_chain || !was_queued)
      --successor->unqueued_blockers;
    list_if_due(engine, *successor);
  }
  for (const Use &use : task.uses)
    leave(engine, task, use);
  engine.edges -= task.successors.size();
  --engine.pending;
  if (task.function)
    engine.finished_functions.push_back(std::move(task.function));
  if (task.is_awaited)
    engine.changed.notify_all();
  task.clear();
  engine.unused_tasks.push_back(&task);

  if (engine.blocked_submits > 0 && engine.has_room()) {
    engine.blocked_submits = 0;
    engine.changed.notify_all();
  } else if (engine.pending == 0 && engine.full_waits > 0) {
    engine.changed.notify_all();
  }
}

std::shared_ptr<const TaskFailure> find_poisoned_input(Engine &engine, const Task &task) {
  for (const Use &use : task.uses) {
    if (!use.needs_contents())
      continue;
    if (use.region->poisoned_by)
      return use.region->poisoned_by;
    if (const auto others = engine.regions.overlapping(*use.region, Region::poisoned, 1);
        !others.empty())
      return others.front()->poisoned_by;
  }
  return nullptr;
}

void record_failure(Engine &engine, const std::shared_ptr<const TaskFailure> &failure) {
  ++engine.failed;
  engine.has_unseen_failure = true;
  if (!engine.first_failure || failure->task_number < engine.first_failure->task_number)
    engine.first_failure = failure;
}

void poison(Engine &engine, Region &region, std::shared_ptr<const TaskFailure> failure) {
  if (region.poisoned_by)
    return;
  region.poisoned_by = std::move(failure);
  engine.regions.note(region, Region::poisoned);
  if (!engine.poisoned.insert(&region).second)
    return;
  ++region.references;
  // The reference stops the driver from reusing the handle.
  if (region.foreign)
    region.kept = kb::detail::object<cl_mem>(kb::detail::retained(region.foreign));
}

std::shared_ptr<const TaskFailure> failure_of(const Task &task, std::exception_ptr cause) {
  return std::make_shared<const TaskFailure>(
      TaskFailure{task.number, task.name(), task.place->name, std::move(cause)});
}

kb::error describe_cause(const std::exception_ptr &cause) {
  constexpr cl_int unknown = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  try {
    std::rethrow_exception(cause);
  } catch (const kb::error &error) {
    return error;
  } catch (const std::exception &error) {
    return {unknown, error.what()};
  } catch (...) {
    return {unknown, "it threw something that is not a std::exception"};
  }
}

} // namespace kernelbind::tasks
