// Dependencies between tasks, and how a failure travels along them.
#include "tasks/graph/engine.hpp"

namespace kernelbind::tasks {
namespace {

void add_edge(Engine &engine, Task &from, Task &to, bool can_chain) {
  // I/O cannot be taken back if it is cancelled. And it fails in the ordinary course, which can
  // fail or hang what a driver has behind it.
  can_chain = can_chain && !from.does_io && !to.does_io;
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
  // A wait has no number to tell it from the next one, and nothing is queued behind the host.
  if (can_chain && from.places != the_host)
    to.predecessors.push_back({&from, from.number});
}

void follow(Engine &engine, Task &task, const Use &use, const Region &region) {
  // Data passes between two regions through the host, so only when the first task has finished.
  const bool can_chain = &region == use.region && task.places != the_host;
  if (region.writer)
    add_edge(engine, *region.writer, task, can_chain);
  if (use.writes())
    for (const Use *read = region.readers; read; read = read->next)
      add_edge(engine, *read->reader, task, can_chain);
}

void enter(Task &task, Use &use) {
  Region &region = *use.region;
  ++region.references;
  ++region.open_uses;
  if (use.writes()) {
    region.writer = &task;
    for (Use *read = std::exchange(region.readers, nullptr); read; read = read->next)
      read->reader = nullptr;
  } else if (use.access != KB_ACCESS_NONE) {
    use.reader = &task;
    use.next = std::exchange(region.readers, &use);
    if (use.next)
      use.next->previous = &use;
  }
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
  // The host will want it, and the copy can run beside the remaining tasks.
  if (--region.open_uses == 0 && engine.full_waits > 0 && !engine.is_cancelling)
    start_download(engine, region);
  release(engine, region);
}

void list_if_due(Engine &engine, Task &task) {
  if (task.stage == Stage::waiting &&
      (task.blockers == 0 || (task.unqueued_blockers == 0 && !task.has_declined_chain)))
    list(engine, task);
}

/// After all of a region has been given new contents.
void mend(Region &region) {
  region.spoiled_by.reset();
  for (Region *other : region.overlaps)
    if (region.extent.covers(other->extent))
      other->spoiled_by.reset();
}

void settle_result(Engine &engine, Task &task, std::shared_ptr<const Failure> own) {
  // What a driver says of a kernel behind a failed one differs, so it is not asked.
  const std::shared_ptr<const Failure> inherited = spoiled_input(engine, task);
  const std::shared_ptr<const Failure> &failure = inherited ? inherited : own;
  if (task.outcome) {
    *task.outcome = {true, failure};
    if (failure && task.uses.front().writes())
      mend(*task.uses.front().region);
    engine.changed.notify_all();
    return;
  }
  if (inherited)
    ++engine.cancelled;
  else if (own)
    record_failure(engine, own);
  using enum History::Result;
  engine.history.end(task, inherited ? cancelled : own ? failed : done);
  for (const Use &use : task.uses) {
    if (failure && use.writes())
      spoil(engine, *use.region, failure);
    else if (use.discards && !engine.spoiled.empty())
      mend(*use.region);
  }
}

} // namespace

void add_task(Engine &engine, Task &task) {
  task.stage = Stage::waiting;
  if (!task.outcome) {
    task.number = ++engine.submitted;
    task.work = &work_of(engine, task);
    engine.history.add(task);
  }
  for (const Use &use : task.uses) {
    if (use.access == KB_ACCESS_NONE)
      continue;
    follow(engine, task, use, *use.region);
    for (const Region *other : use.region->overlaps)
      follow(engine, task, use, *other);
  }
  for (Use &use : task.uses)
    enter(task, use);
  ++engine.pending;
  list_if_due(engine, task);
}

void mark_queued(Engine &engine, Task &task) {
  task.stage = Stage::queued;
  commit_writes(task);
  for (const auto [successor, can_chain] : task.successors)
    if (can_chain) {
      --successor->unqueued_blockers;
      list_if_due(engine, *successor);
    }
}

void finish(Engine &engine, Task &task, std::shared_ptr<const Failure> failure) {
  settle_result(engine, task, std::move(failure));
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
    engine.spent_functions.push_back(std::move(task.function));
  task.clear();
  engine.unused_tasks.push_back(&task);

  if (engine.crowded_submits > 0 && engine.is_roomy()) {
    engine.crowded_submits = 0;
    engine.changed.notify_all();
  } else if (engine.pending == 0 && engine.full_waits > 0) {
    engine.changed.notify_all();
  }
}

std::shared_ptr<const Failure> spoiled_input(const Engine &engine, const Task &task) {
  if (engine.spoiled.empty())
    return nullptr;
  for (const Use &use : task.uses) {
    if (!use.needs_contents())
      continue;
    if (use.region->spoiled_by)
      return use.region->spoiled_by;
    for (const Region *other : use.region->overlaps)
      if (other->spoiled_by)
        return other->spoiled_by;
  }
  return nullptr;
}

void record_failure(Engine &engine, const std::shared_ptr<const Failure> &failure) {
  ++engine.failed;
  engine.has_unseen_failure = true;
  if (!engine.first_failure || failure->task_number < engine.first_failure->task_number)
    engine.first_failure = failure;
}

void spoil(Engine &engine, Region &region, std::shared_ptr<const Failure> failure) {
  if (region.spoiled_by)
    return;
  region.spoiled_by = std::move(failure);
  if (!engine.spoiled.insert(&region).second)
    return;
  ++region.references;
  // Or its handle could come to mean another object.
  if (region.foreign)
    region.kept = kb::detail::object<cl_mem>(kb::detail::retained(region.foreign));
}

std::shared_ptr<const Failure> failure_of(const Task &task, std::exception_ptr cause) {
  return std::make_shared<const Failure>(
      Failure{task.number, task.name(), task.place->name, std::move(cause)});
}

} // namespace kernelbind::tasks
