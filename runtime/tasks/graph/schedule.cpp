// Which task runs where.
//
// A task is planned for the place that would finish it soonest. A place admits only a little of its
// plan at a time, so that the rest can move when the estimates prove wrong.
#include "tasks/graph/engine.hpp"

#include <bit>
#include <cmath>

namespace kernelbind::tasks {
namespace {

/// The work that a place admits ahead, to cover its thread's delays.
constexpr double lookahead_seconds = 3e-3;
constexpr size_t most_admitted = 256;
constexpr unsigned most_moves = 4;
constexpr size_t steal_depth = 8;

Work::Timing &timing_of(const Task &task, const Place &place) {
  return task.work->timings[place.index];
}

bool has_choice(const Task &task) { return !std::has_single_bit(task.places); }

bool must_stop(Engine &engine, const Task &task) {
  return engine.is_cancelling || poisoned_input(engine, task);
}

/// How many times the cost of moving a result to another place counts. It is likely to move back
/// for the next task, so a brief difference between two backlogs must not be enough to move it.
constexpr double move_penalty = 8;

double moving_seconds(const Task &task, const Place &place) {
  double seconds = 0;
  for (const Use &use : task.uses) {
    const Place *last = use.region->last_writer_place;
    if (!use.writes() || !use.needs_contents() || !last || last == &place)
      continue;
    const size_t bytes = use.region->extent.bytes();
    seconds += place.is_host() ? last->down.seconds(bytes) : place.up.seconds(bytes);
  }
  return seconds;
}

struct Choice {
  Place *place = nullptr;
  bool is_probe = false;
};

/// `chain` is the device that holds all of the task's unfinished predecessors, if it has any.
Choice choose(const Engine &engine, const Task &task, const Place *chain = nullptr) {
  if (!has_choice(task))
    return {engine.places[static_cast<size_t>(std::countr_zero(task.places))].get()};
  const double time = now();
  const double released = chain ? backlog(*chain, time) - chain->planned_load + Link::latency : 0;
  Choice best;
  std::pair best_rank(true, HUGE_VAL);
  for (const auto &place : engine.places) {
    if (!(task.places & place->bit()))
      continue;
    const Work::Timing &timing = timing_of(task, *place);
    const Cost cost = cost_of(engine, task, *place);
    if (!timing.is_refused && task.work->spent >= timing.next_probe &&
        task.work->spent >= 10 * (cost.total() - cost.run) && place->admitted == 0)
      return {place.get(), true};
    const double start = std::max(backlog(*place, time), place.get() == chain ? 0 : released);
    const double move = move_penalty * moving_seconds(task, *place);
    if (const std::pair rank(timing.is_refused, start + cost.total() + move);
        !best.place || rank < best_rank) {
      best = {place.get()};
      best_rank = rank;
    }
  }
  return best;
}

void change_demand(const Engine &engine, const Task &task, int change) {
  if (!task.place->is_host())
    for (const Use &use : task.uses)
      if (!use.region->is_foreign)
        copy_on(engine, *use.region, *task.place).demand += static_cast<unsigned>(change);
}

void plan(const Engine &engine, Task &task, Choice choice) {
  Place &place = *choice.place;
  const Implementation *implementation = task.implementation_on(place.index);
  const Cost cost = cost_of(engine, task, place);
  if (choice.is_probe)
    task.work->postpone_probe(timing_of(task, place));
  task.stage = Stage::planned;
  task.place = &place;
  task.seconds = cost.run;
  // Copies run beside kernels, so the slower of the two sets the pace.
  task.load =
      std::max(cost.run / static_cast<double>(place.instances(implementation)), cost.fetch) +
      cost.reconfigure;
  task.is_movable = has_choice(task) && !choice.is_probe && task.moves < most_moves;
  change_demand(engine, task, 1);
  place.planned.push_back(&task);
  place.planned_load += task.load;
  place.movable += task.is_movable;
  if (place.reconfigures)
    place.last_planned = configuration_of(*implementation);
}

void take_from_plan(Place &place, const std::deque<Task *>::iterator &entry) {
  const Task &task = **entry;
  place.planned.erase(entry);
  place.planned_load = place.planned.empty() ? 0 : place.planned_load - task.load;
  place.movable -= task.is_movable;
}

void unplan(const Engine &engine, Place &place, const std::deque<Task *>::iterator &entry) {
  Task &task = **entry;
  take_from_plan(place, entry);
  change_demand(engine, task, -1);
  task.place = nullptr;
}

const Place *chain_of(const Task &task) {
  const Place *common = nullptr;
  for (const TaskRef &before : task.predecessors) {
    if (!before.is_unfinished())
      continue;
    if (common && common != before.task->place)
      return nullptr;
    common = before.task->place;
  }
  return common;
}

void try_to_chain(Engine &engine, Task &task) {
  const Place *chain = chain_of(task);
  if (chain && task.places & chain->bit() && !must_stop(engine, task))
    if (const Choice choice = choose(engine, task, chain); choice.place == chain)
      return plan(engine, task, choice);
  task.has_declined_chain = true;
  task.stage = Stage::waiting;
}

void place_task(Engine &engine, Task &task) {
  if (task.blockers > 0) {
    try_to_chain(engine, task);
  } else if (task.outcome) {
    task.place = engine.places.front().get();
    stage(engine, task);
  } else if (task.is_join || must_stop(engine, task)) {
    finish(engine, task);
  } else if (task.places == 0) {
    // No place took it, so the task is at fault, and the places stay eligible.
    for (Work::Timing &timing : task.work->timings)
      timing.is_refused = false;
    finish(engine, task, task.refusal);
  } else {
    plan(engine, task, choose(engine, task));
  }
}

bool wants(const Place &place, const Task &task) {
  const size_t instances = place.instances(task.implementation_on(place.index));
  if (!has_choice(task))
    return place.admitted < instances + most_admitted;
  // Until it is measured, the place may be very slow, so it gets few. Chained tasks run in turn.
  if (!timing_of(task, place).seconds.is_measured())
    return place.admitted < (task.blockers > 0 ? 3 : instances);
  if (place.admitted < instances)
    return true;
  const size_t ahead = place.admitted - instances;
  return ahead < (place.is_host() ? 1 : 2) ||
         (ahead < most_admitted && place.admitted_load < lookahead_seconds);
}

/// By how much a task's load was underestimated when it was planned.
double extra_load(const Task &task) {
  const Place &place = *task.place;
  const double extra = run_seconds(task, place) - task.seconds;
  return extra > 0
             ? extra / static_cast<double>(place.instances(task.implementation_on(place.index)))
             : 0;
}

/// Moves the first task of a plan if it has turned out slower than it was planned to be.
bool reconsider(Engine &engine, Place &place) {
  Task &task = *place.planned.front();
  const Work::Timing &timing = timing_of(task, place);
  const bool is_slower = run_seconds(task, place) > 2 * task.seconds + Link::latency;
  if (!task.is_movable || (!timing.is_refused && !is_slower))
    return false;
  unplan(engine, place, place.planned.begin());
  ++task.moves;
  list(engine, task);
  return true;
}

void admit(Engine &engine, Place &place) {
  while (!place.planned.empty()) {
    Task &task = *place.planned.front();
    if (must_stop(engine, task)) {
      unplan(engine, place, place.planned.begin());
      list(engine, task);
      continue;
    }
    if (reconsider(engine, place))
      continue;
    if (!wants(place, task) || !reserve_memory(engine, place, task))
      break;
    take_from_plan(place, place.planned.begin());
    if (place.admitted++ == 0)
      place.last_advance = now();
    task.load += extra_load(task);
    task.seconds = run_seconds(task, place);
    place.admitted_load += task.load;
    stage(engine, task);
  }
}

bool is_better_for(const Engine &engine, const Task &task, const Place &thief, double time) {
  if (!task.is_movable || task.blockers > 0 || !(task.places & thief.bit()) ||
      timing_of(task, thief).is_refused || !wants(thief, task))
    return false;
  const Place &victim = *task.place;
  const Cost there = cost_of(engine, task, victim), here = cost_of(engine, task, thief);
  if (!timing_of(task, victim).seconds.is_measured())
    return thief.admitted == 0 && here.reconfigure == 0;
  // The victim's other tasks are taken to be underestimated by as much as this one.
  const double wait =
      backlog(victim, time) + extra_load(task) * static_cast<double>(victim.planned.size());
  return backlog(thief, time) + here.total() < wait + there.write_back;
}

/// Gives a place that has run out of work one of the last tasks of another's plan.
bool steal(Engine &engine, Place &thief) {
  for (const auto &victim : engine.places) {
    if (victim->movable == 0)
      continue;
    const double time = now();
    auto entry = victim->planned.end();
    for (size_t depth = 0; depth < steal_depth && entry != victim->planned.begin(); ++depth) {
      Task &task = **--entry;
      if (!is_better_for(engine, task, thief, time))
        continue;
      unplan(engine, *victim, entry);
      ++task.moves;
      plan(engine, task, {&thief});
      return true;
    }
  }
  return false;
}

bool is_out_of_memory(const std::exception_ptr &cause) {
  try {
    std::rethrow_exception(cause);
  } catch (const kb::error &error) {
    return error.status() == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
           error.status() == CL_OUT_OF_RESOURCES || error.status() == CL_OUT_OF_HOST_MEMORY;
  } catch (...) {
    return false;
  }
}

} // namespace

void list(Engine &engine, Task &task) {
  task.stage = Stage::listed;
  engine.listed.push_back(&task);
}

void progress(Engine &engine) {
  for (bool has_changed = true; has_changed;) {
    while (!engine.listed.empty()) {
      Task &task = *engine.listed.front();
      engine.listed.pop_front();
      place_task(engine, task);
    }
    bool has_movable = false;
    for (const auto &place : engine.places) {
      admit(engine, *place);
      has_movable |= place->movable > 0;
    }
    has_changed = !engine.listed.empty();
    if (has_movable && !has_changed)
      for (const auto &place : engine.places)
        if (place->planned.empty() && steal(engine, *place))
          has_changed = true;
  }
}

bool admit_for_caller(Engine &engine, Task &task) {
  Place &place = task.given_lane->place;
  if (task.stage != Stage::listed || !place.planned.empty() || must_stop(engine, task) ||
      (task.blockers > 0 && chain_of(task) != &place))
    return false;
  task.place = &place;
  change_demand(engine, task, 1);
  if (!reserve_memory(engine, place, task)) {
    change_demand(engine, task, -1);
    task.place = nullptr;
    return false;
  }
  engine.listed.pop_back();
  ++place.admitted;
  task.is_claimed = true;
  stage(engine, task);
  task.is_claimed = false;
  return task.stage == Stage::runnable;
}

void leave_place(Task &task) {
  Place *place = std::exchange(task.place, nullptr);
  if (!place || task.outcome)
    return;
  place->admitted_load = --place->admitted == 0 ? 0 : place->admitted_load - task.load;
  if (place->is_host())
    return;
  for (const Use &use : task.uses)
    if (!use.region->is_foreign) {
      Copy &copy = use.region->copies[place->index];
      --copy.pins;
      --copy.demand;
    }
}

void withdraw(Engine &engine, Task &task) {
  leave_place(task);
  list(engine, task);
}

void recover(Engine &engine, Task &task) {
  Place &place = *task.place;
  std::exception_ptr cause = std::exchange(task.last_error, nullptr);
  const bool lacks_memory = is_out_of_memory(cause);
  if (lacks_memory && place.used > bytes_of(task) && place.room > 0) {
    // The device has less memory than it says, or others hold some of it.
    place.room = std::min(place.room, place.used) / 4 * 3;
  } else {
    // Making room did not help, so other tasks get the whole budget back.
    if (lacks_memory)
      place.room = place.budget;
    if (!task.refusal)
      task.refusal = failure_of(task, std::move(cause));
    task.places &= ~place.bit();
    timing_of(task, place).is_refused = true;
  }
  withdraw(engine, task);
}

void measure(Task &task, double seconds, double time) {
  Place &place = *task.place;
  place.last_advance = time;
  ++place.statistics.tasks;
  if (seconds < 0 || task.given_lane)
    return;
  place.statistics.busy_seconds += seconds;
  task.work->add(place.index, seconds);
}

} // namespace kernelbind::tasks
