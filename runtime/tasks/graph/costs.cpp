// How long a task would take at a place.
#include "tasks/graph/engine.hpp"

#include <bit>
#include <cmath>

namespace kernelbind::tasks {
namespace {

constexpr size_t most_works_by_options = 1024;

/// The exponent and two bits of the fraction, which gives four classes for each doubling.
std::uint64_t size_class(double size) { return std::bit_cast<std::uint64_t>(size) >> 50; }

void mix(std::uint64_t &hash, std::uint64_t value) {
  hash = (std::rotl(hash, 23) ^ value) * 0x9E3779B97F4A7C15;
}

double items_of(const Task &task) {
  double items = 1;
  if (!task.implementations.empty()) {
    const kb_range &global = task.implementations.front().global;
    for (cl_uint i = 0; i < global.dimensions && i < 3; ++i)
      items *= static_cast<double>(global.size[i]);
  }
  return items;
}

/// This only decides where the first task of its kind goes.
double guessed_seconds(const Work &work, const Place &place) {
  const double per_item = place.is_host() ? 4e-9 : place.kind[0] == 'g' ? 0.05e-9 : 1e-9;
  return 10e-6 + per_item * work.items;
}

} // namespace

Work &work_of(Engine &engine, const Task &task) {
  std::uint64_t key = 0, options = 0;
  for (const Implementation &each : task.implementations) {
    mix(key, reinterpret_cast<std::uintptr_t>(each.kernel));
    mix(key, reinterpret_cast<std::uintptr_t>(each.module_options));
    mix(options, each.options_hash);
  }
  if (task.function)
    mix(key, reinterpret_cast<std::uintptr_t>(task.function->identity));
  const double items = items_of(task);
  mix(key, size_class(items));
  mix(key, size_class(static_cast<double>(bytes_of(task))));
  // Options that are new each time would fill the table, so beyond a limit they share an entry.
  if (engine.works.size() < most_works_by_options || engine.works.contains(key ^ options))
    key ^= options;
  Work &work = engine.works[key];
  if (work.timings.empty()) {
    work.timings.resize(engine.places.size());
    work.items = items;
  }
  return work;
}

double run_seconds(const Task &task, const Place &place) {
  const Work &work = *task.work;
  if (const Average &own = work.timings[place.index].seconds; own.is_measured())
    return own.value();
  // A place that was never tried is taken to be like the slowest one that was.
  double slowest = -1;
  for (const Work::Timing &other : work.timings)
    if (other.seconds.is_measured())
      slowest = std::max(slowest, other.seconds.value());
  return slowest >= 0 ? slowest : guessed_seconds(work, place);
}

Cost cost_of(const Engine &engine, const Task &task, const Place &place) {
  Cost cost{.run = run_seconds(task, place)};
  for (const Use &use : task.uses) {
    Region &region = *use.region;
    if (region.is_foreign || region.owner == &place)
      continue;
    const size_t bytes = region.extent.bytes();
    const Copy *copy = place.is_host() ? nullptr : &copy_on(engine, region, place);
    const bool will_be_there = copy && (copy->is_valid || copy->demand > 0);
    if (use.needs_contents() && !will_be_there) {
      if (region.owner)
        cost.fetch += region.owner->down.seconds(bytes);
      if (copy)
        cost.fetch += place.up.seconds(bytes);
    }
    // The result must be downloaded in the end, but that replaces the download from its owner.
    if (use.writes() && copy)
      cost.write_back += place.down.seconds(bytes);
    if (use.writes() && region.owner)
      cost.write_back -= region.owner->down.seconds(bytes);
  }
  if (place.reconfigures && place.last_planned &&
      place.last_planned != configuration_of(*task.implementation_on(place.index)))
    cost.reconfigure = place.reconfiguration.value();
  return cost;
}

double backlog(const Place &place, double time) {
  // Work that is overdue is expected to take as long again.
  const double admitted =
      place.admitted ? std::abs(place.admitted_load - (time - place.last_advance)) : 0;
  return admitted + place.planned_load;
}

} // namespace kernelbind::tasks
