#include "onnx/kernels/schedule.hpp"

#include <algorithm>
#include <bit>

namespace kernelbind::onnx {
namespace {

/// A GPU is full with this many work-items. Every one takes work-groups of the largest team.
constexpr std::int64_t gpu_items = 1 << 17, largest_team = 256;

std::int64_t parts_of(std::int64_t whole, std::int64_t part) { return (whole + part - 1) / part; }

/// Whether the reduction reads neighbouring elements as `variable` steps.
bool walks_memory(const Expr &reduction, const Index &variable) {
  return std::ranges::any_of(subexpressions({reduction}, Term::Kind::Load), [&](const Expr &each) {
    const Index place(each->operands[0]);
    return stride_along(place, variable) == 1 && !each->storage->constant &&
           depends_on(place, reduced_variables(reduction).back());
  });
}

bool prefers_outer_lanes(const Loop &loop, const Point &outer, const Expr &reduction) {
  constexpr std::int64_t shortest_row = 16;
  if (outer.empty())
    return false;
  const Index along = reduced_variables(reduction).back();
  if (walks_memory(reduction, along) && extent_of(along) >= shortest_row)
    return false;
  return outer.back() == loop.variables.back() || walks_memory(reduction, outer.back());
}

std::int64_t longest_reduction(const Loop &loop) {
  std::int64_t longest = 1;
  for (const Expr &reduction : loop.reductions())
    longest = std::max(longest, length_of(reduction));
  return longest;
}

/// As many as load 16 bytes at once, if that leaves the device enough work-items.
int gpu_lanes(const Loop &loop) {
  const std::vector<Expr> loads = loop.loads();
  const bool has_halves = std::ranges::any_of(
      loads, [](const Expr &each) { return each->storage->device_type() == Element::F16; });
  return has_halves && loop.points() >= 4 * gpu_items ? 8 : 4;
}

} // namespace

Schedule::Schedule(const Loop &loop, Style given) : style(given) {
  most_lanes = loop.is_update ? 1 : style == Style::Cpu ? 16 : gpu_lanes(loop);
  const std::vector<Expr> reductions = loop.reductions();
  for (const Index &each : loop.variables) {
    const auto needs_it = [&](const Expr &reduction) { return depends_on(reduction, each); };
    (reductions.empty() || std::ranges::any_of(reductions, needs_it) ? outer : inner)
        .push_back(each);
  }
  if (!reductions.empty()) {
    has_outer_lanes = prefers_outer_lanes(loop, outer, reductions.front());
  } else if (!loop.sequence.empty()) {
    inner = loop.sequence;
  } else if (constexpr std::int64_t enough_rows = 32;
             style == Style::Cpu && !outer.empty() &&
             loop.points() / extent_of(outer.back()) >= enough_rows) {
    inner = {outer.back()};
    outer.pop_back();
  } else {
    has_outer_lanes = !outer.empty();
  }

  tasks = points_of(outer);
  if (has_outer_lanes) {
    const std::int64_t extent = extent_of(outer.back());
    width = width_for(extent);
    tasks = tasks / extent * parts_of(extent, width);
  }
  const std::int64_t length = std::max(longest_reduction(loop), points_of(inner));
  if (style == Style::Cpu) {
    constexpr std::int64_t least_work = 1 << 12, most_items = 1 << 10;
    tasks_per_item = std::max(parts_of(least_work, length * width), parts_of(tasks, most_items));
    return;
  }
  // A team has a member for each step if there are few tasks, and else a few steps for a member.
  constexpr std::int64_t longest_window = 16;
  const std::int64_t steps = has_outer_lanes ? length : parts_of(length, most_lanes);
  if (!reductions.empty() && (has_outer_lanes ? length > longest_window : steps > 2)) {
    const std::int64_t wanted = std::max(gpu_items / tasks, has_outer_lanes ? 1 : steps / 4);
    const std::int64_t least = has_outer_lanes ? 1 : 32;
    const std::int64_t most = has_outer_lanes && tasks > 1 ? largest_team / 2 : largest_team;
    team = std::bit_ceil<std::uint64_t>(std::min({std::max(wanted, least), steps, most}));
  }
  group_size = team > 1 ? largest_team : 128;
}

int Schedule::width_for(std::int64_t extent) const {
  const std::int64_t dividing = std::min<std::int64_t>(most_lanes, extent & -extent);
  if (style == Style::Gpu || dividing >= 8)
    return dividing;
  return extent < 4 ? 1 : std::min<std::int64_t>(most_lanes, std::bit_floor<std::uint64_t>(extent));
}

std::size_t Schedule::work_items() const {
  return parts_of(parts_of(tasks, tasks_per_item) * team, group_size) * group_size;
}

std::int64_t parts_for(const Loop &loop, const Expr &reduction, Style style) {
  const Schedule schedule(loop, style);
  const std::int64_t length = length_of(reduction);
  const std::int64_t steps = schedule.has_outer_lanes ? length : length / schedule.most_lanes;
  // A part of a column stays in the cache for its neighbours. A long sum would also lose digits.
  if (style == Style::Cpu)
    return steps > 2048 ? steps / 128 : 1;
  const std::int64_t own_steps = steps / schedule.team, items = schedule.tasks * schedule.team;
  if (own_steps > 2048)
    return own_steps / 16;
  return own_steps > 16 && items < gpu_items / 4 ? std::min(own_steps / 4, gpu_items / items) : 1;
}

} // namespace kernelbind::onnx
