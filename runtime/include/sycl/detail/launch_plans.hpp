// How ranges and reductions are divided into work-groups.
#ifndef KERNELBIND_SYCL_DETAIL_LAUNCH_PLANS_HPP
#define KERNELBIND_SYCL_DETAIL_LAUNCH_PLANS_HPP

#include <sycl/handler.hpp>

namespace sycl::detail {

/// Enough work-items to keep a GPU busy, and few enough for any kernel.
inline std::size_t usual_group_size(const device_limits &limits) {
  return limits.max_group_size < 256 ? limits.max_group_size : 256;
}

inline std::size_t divide_up(std::size_t a, std::size_t b) { return a / b + (a % b != 0); }

/// Chooses the work-groups of a range. If no good size divides it, this cuts off an end, which goes
/// to `rest`, and gives true.
///
/// Two launches need no test of each id against the range. That would keep CPU drivers from
/// vectorising, in every kernel and for every size.
inline bool choose_groups(launch_shape &shape, launch_shape &rest, const device_limits &limits) {
  std::size_t room = usual_group_size(limits);
  // Drivers choose well when they can, and no choice matters when all can run at once.
  const std::size_t items = shape.global[0] * shape.global[1] * shape.global[2];
  if (shape.global[0] % room == 0 || items <= (limits.is_cpu ? 16384 : 16 * limits.compute_units))
    return false;

  std::size_t local[3] = {1, 1, 1}, taken = 1;
  unsigned d = 0;
  bool is_cut = false;
  for (; d < shape.dimensions; ++d) {
    const std::size_t size = shape.global[d], most = d == 2 && room > 64 ? 64 : room;
    local[d] = size < most ? size : most;
    while (size % local[d] != 0)
      --local[d];
    if (size > most && taken * local[d] < 64 && local[d] < most) {
      local[d] = most;
      is_cut = true;
      break;
    }
    taken *= local[d];
    room /= local[d];
  }

  // A CPU's driver knows its vectors and threads better, once there is a size that divides.
  if (!limits.is_cpu)
    for (unsigned i = 0; i < shape.dimensions; ++i)
      shape.local[i] = local[i];
  if (is_cut) {
    rest = shape;
    rest.global[d] = shape.global[d] % local[d];
    shape.global[d] -= rest.global[d];
    rest.offset[d] += shape.global[d];
    rest.local[d] = limits.is_cpu ? 0 : rest.global[d];
  }
  return is_cut;
}

/// Work-item `w` takes every `step`th of the `length` indices from `w * spacing` on.
struct share {
  std::size_t spacing, length, step;
};

struct reduction_plan {
  std::size_t groups, group_size;
  share each;

  launch_shape shape() const {
    return {1, {groups * group_size, 1, 1}, {group_size, 1, 1}, {}, true};
  }
};

/// For `count` indices, which is not 0.
inline reduction_plan plan_reduction(std::size_t count, const device_limits &limits) {
  const std::size_t busy = 8 * limits.compute_units;
  if (limits.is_cpu) {
    // Consecutive runs suit the caches, and short ones keep floating-point sums accurate.
    std::size_t run = divide_up(count, busy);
    run = run < 4096 ? run : count >> 14 < 4096 ? 4096 : count >> 14;
    return {divide_up(count, run), 1, {run, run, 1}};
  }
  // Neighbours read neighbours, and all groups run at once.
  const std::size_t size = usual_group_size(limits), needed = divide_up(count, size);
  const std::size_t groups = needed < busy ? needed : busy;
  return {groups, size, {1, count, groups * size}};
}

/// For combining `count` partial results. With more than one group, another round follows.
inline reduction_plan plan_combining(std::size_t count, const device_limits &limits) {
  if (count > (limits.is_cpu ? 65536 : 4096))
    if (const reduction_plan wide = plan_reduction(count, limits); wide.groups < count / 2)
      return wide;
  const std::size_t size = limits.is_cpu ? 1 : usual_group_size(limits);
  return {1, size, {1, count, size}};
}

} // namespace sycl::detail

#endif
