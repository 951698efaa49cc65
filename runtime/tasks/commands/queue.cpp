// Submitting commands, and waiting for them.
#include "tasks/commands/shared_engine.hpp"

namespace kb::detail::commands {
namespace {

using namespace kernelbind::tasks;

constexpr std::uint64_t submits_between_collections = 64;

TaskRef task_of(ticket which) { return {which.task, which.serial}; }

bool is_pending(ticket which) { return which.task && task_of(which).is_unfinished(); }

Task &add_command(Engine &engine, Lane &lane, std::unique_ptr<command> &next) {
  Place &host = *engine.places.front();
  if (next->is_for_host &&
      host.threads.size() < std::min(host.fixed_instances, engine.host_commands + 1))
    host.threads.emplace_back(run_host_worker, std::ref(engine));
  Task &task = unused_task(engine);
  task.command = std::move(next);
  const command &added = *task.command;
  task.given_lane = &lane;
  task.places = added.is_for_host ? the_host : lane.place.bit();
  task.is_checked = added.is_checked;
  lane.is_plain &= !added.is_checked;
  task.timed = added.timed;
  engine.host_commands += added.is_for_host;
  for (const use &each : added.uses)
    task.uses.push_back(use_of(each));
  if (lane.is_in_order && !lane.submitted.empty())
    add_dependency(engine, lane.submitted.back(), task);
  for (const ticket before : added.after)
    add_dependency(engine, task_of(before), task);
  add_task(engine, task);
  lane.submitted.push_back({&task, task.serial});
  return task;
}

void wait_for_lane(Engine &engine, Lock &lock, const Lane &lane) {
  if (lane.submitted.empty())
    return;
  // One wait for the newest is enough for most.
  const TaskRef newest = lane.submitted.back();
  wait_for_task(engine, lock, newest);
  while (!lane.submitted.empty() && lane.submitted.front().serial < newest.serial)
    wait_for_task(engine, lock, lane.submitted.front());
}

/// Lanes may go during a wait, so their tasks are listed first.
void list_unsettled(const Engine &engine, const Lane &lane, std::vector<TaskRef> &tasks) {
  for (const TaskRef &each : lane.submitted)
    if (each.is_unfinished() && (engine.host_commands == 0 || each.task->stage == Stage::queued))
      tasks.push_back(each);
}

void settle_lanes(auto is_wanted) {
  Engine &engine = shared_engine();
  if (engine.has_lost_threads())
    return;
  CommandLock lock(engine);
  std::vector<TaskRef> tasks;
  for (const auto &place : engine.places)
    for (const auto &lane : place->lanes)
      if (is_wanted(*lane))
        list_unsettled(engine, *lane, tasks);
  for (; !tasks.empty(); tasks.pop_back())
    wait_for_task(engine, lock, tasks.back());
}

/// Lets later commands use what these failures have left undefined.
void forgive(Engine &engine, const std::vector<std::shared_ptr<const TaskFailure>> &failures) {
  std::erase_if(engine.poisoned, [&](Region *region) {
    if (region->poisoned_by && std::ranges::count(failures, region->poisoned_by) == 0)
      return false;
    region->poisoned_by.reset();
    release(engine, *region);
    return true;
  });
}

} // namespace

queue::queue(const kb::queue &native, bool is_in_order) {
  Engine &engine = usable_engine();
  Place &place = place_for(engine, native);
  const Lock lock = engine.lock();
  lane_ = place.lanes.emplace_back(new Lane{place, native, is_in_order}).get();
}

queue::~queue() {
  Engine &engine = shared_engine();
  if (engine.has_lost_threads())
    return;
  const CommandLock lock(engine);
  for (const auto &failure : lane_->failures)
    print_failure(*failure);
  forgive(engine, lane_->failures);
  lane_->failures.clear();
  // A lane that stays open is never released.
  if (is_ending())
    return;
  lane_->is_closed = true;
  collect_from_outside(engine, lane_->place);
  advance(engine);
}

ticket queue::submit(std::unique_ptr<command> &next) const {
  Engine &engine = usable_engine();
  Lane &lane = *lane_;
  Place &place = lane.place;
  const bool may_enqueue = !next->is_for_host && !next->is_kept && !place.driver.is_single_threaded;
  CommandLock lock(engine);
  if (++lane.submits % submits_between_collections == 0) {
    collect_from_outside(engine, place);
    progress(engine);
  }
  Task &task = add_command(engine, lane, next);
  const ticket made{&task, task.serial};
  bool starts_device = false;
  if (may_enqueue && admit_for_caller(engine, task)) {
    add_wait_events(task);
    starts_device = lane.queued.empty();
    lock.unlock();
    enqueue_command(task);
    // A busy device gets the rest when someone waits or asks.
    if (starts_device && !place.driver.flush_blocks)
      clFlush(lane.native.handle());
    engine.acquire(lock);
    if (!task.last_error)
      next = std::move(task.command);
    report_enqueued(engine, task);
    if (engine.listed.empty() && engine.pending == engine.queued_commands)
      return made;
  }
  advance(engine);
  return made;
}

void queue::share() const {
  const Lock lock = shared_engine().lock();
  lane_->is_plain = false;
}

void queue::wait() const {
  Engine &engine = usable_engine();
  CommandLock lock(engine);
  wait_for_lane(engine, lock, *lane_);
}

std::vector<std::exception_ptr> queue::take_failures() const {
  std::vector<std::exception_ptr> causes;
  Engine &engine = shared_engine();
  if (engine.has_lost_threads())
    return causes;
  const CommandLock lock(engine);
  if (!lane_->queued.empty()) {
    collect_from_outside(engine, lane_->place);
    advance(engine);
  }
  if (lane_->failures.empty())
    return causes;
  for (const auto &failure : lane_->failures)
    causes.push_back(failure->cause);
  forgive(engine, std::exchange(lane_->failures, {}));
  return causes;
}

void wait(ticket which) {
  Engine &engine = usable_engine();
  CommandLock lock(engine);
  wait_for_task(engine, lock, task_of(which));
}

void wait_until_enqueued(ticket which) {
  Engine &engine = usable_engine();
  CommandLock lock(engine);
  while (is_pending(which) && which.task->places != the_host &&
         which.task->stage != Stage::waiting) {
    if (which.task->stage == Stage::queued && !which.task->place->driver.is_single_threaded)
      return;
    which.task->is_awaited = true;
    // It may also go back to waiting, of which nobody is told.
    engine.changed.wait_for(lock, std::chrono::milliseconds(10));
  }
}

void settle(const queue &which) {
  settle_lanes([&](const Lane &lane) { return &lane == which.handle(); });
}

void settle(cl_context which) {
  settle_lanes([&](const Lane &lane) { return lane.place.context.handle() == which; });
}

progress_report poll(ticket which) {
  Engine &engine = usable_engine();
  CommandLock lock(engine);
  if (is_pending(which) && which.task->stage == Stage::queued) {
    collect_from_outside(engine, *which.task->place);
    advance(engine);
  }
  if (!is_pending(which))
    return {true, {}};
  if (which.task->stage != Stage::queued || which.task->place->driver.is_single_threaded)
    return {false, {}};
  progress_report report{false, event::borrow(which.task->event)};
  const kb::queue native = which.task->given_lane->native;
  lock.unlock();
  // A driver may hold a command back until it is flushed, and polling would never end.
  native.flush();
  return report;
}

} // namespace kb::detail::commands
