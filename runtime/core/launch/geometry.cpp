#include "core/launch/geometry.hpp"

#include "support/info.hpp"
#include "support/ranges.hpp"

#include <algorithm>
#include <array>

namespace kernelbind {
namespace {

constexpr size_t no_limit = SIZE_MAX;

std::string group_text(const size_t (&sizes)[3]) {
  return range_text(kb_range3(sizes[0], sizes[1], sizes[2]));
}

size_t extent(const kb_range &range, cl_uint i) { return i < range.dimensions ? range.size[i] : 1; }

/// Saturates.
size_t item_count(const kb_range &range) {
  size_t count = 1;
  for (cl_uint i = 0; i < range.dimensions; ++i)
    if (__builtin_mul_overflow(count, range.size[i], &count))
      return no_limit;
  return count;
}

size_t limit(size_t value) { return value == 0 ? no_limit : value; }

size_t largest_divisor(size_t number, size_t most) {
  size_t divisor = std::min(number, most);
  while (number % divisor != 0)
    --divisor;
  return divisor;
}

[[gnu::always_inline]] inline void check_dimensions(const char *name, const kb_range &range,
                                                    const kb_range &global) {
  if (range.dimensions != 0 && range.dimensions != global.dimensions)
    fail(CL_INVALID_WORK_DIMENSION, "the global size ", range_text(global), " has ",
         global.dimensions, global.dimensions == 1 ? " dimension" : " dimensions", ", but the ",
         name, " has ", range.dimensions);
}

/// Why a driver may have refused a local size, or "".
std::string fault_in_local_size(const Geometry &geometry, cl_kernel built,
                                const DeviceFacts &device) {
  const kb_range &local = geometry.local;
  const auto most = info<size_t>(KernelOn{built, device.id}, CL_KERNEL_WORK_GROUP_SIZE);
  if (item_count(local) > most)
    return concat(": a group of this kernel has at most ", most, " work-items on ", device.name);
  const auto sides = info<std::vector<size_t>>(device.id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (cl_uint i = 0; i < local.dimensions; ++i) {
    if (i < sides.size() && local.size[i] > sides[i])
      return concat(": dimension ", i, " of a group is at most ", sides[i], " on ", device.name);
    if (geometry.global.size[i] % local.size[i] != 0)
      return concat(": ", geometry.global.size[i], " is not a multiple of ", local.size[i]);
  }
  return "";
}

} // namespace

GeometryRules::GeometryRules(const kb_kernel &kernel, cl_kernel built, cl_device_id device,
                             bool offline)
    : device_items_(limit(info<size_t>(KernelOn{built, device}, CL_KERNEL_WORK_GROUP_SIZE))),
      flags_(kernel.flags & (KB_KERNEL_SINGLE_WORK_ITEM | KB_KERNEL_FORBIDS_OFFSET)) {
  if (kernel.limits)
    limits_ = *kernel.limits;
  if (!offline || limits_.required_size[0] == 0)
    std::ranges::copy(
        info<std::array<size_t, 3>>(KernelOn{built, device}, CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
        limits_.required_size);
  free_ = !flags_ && !limits_.required_size[0] && !limits_.max_size[0] && !limits_.max_items;
}

Geometry GeometryRules::resolve(const kb_launch &how) const {
  Geometry geometry{how.global, how.local, how.offset};
  auto &[global, local, offset] = geometry;
  const bool single = flags_ & KB_KERNEL_SINGLE_WORK_ITEM;
  if (global.dimensions == 0 && single)
    global = kb_range1(1);
  if (global.dimensions == 0)
    fail(CL_INVALID_WORK_DIMENSION, "the launch has no global size");
  if (global.dimensions > 3)
    fail(CL_INVALID_WORK_DIMENSION, "the global size has ", global.dimensions,
         " dimensions, and three is the most");
  check_dimensions("local size", local, global);
  check_dimensions("offset", offset, global);
  if (!is_populated(global))
    return geometry;

  if (local.dimensions != 0 && !is_populated(local))
    fail(CL_INVALID_WORK_GROUP_SIZE, "the local size ", range_text(local), " has a zero in it");
  if (how.flags & KB_LAUNCH_ROUND_UP && !single)
    round_up(geometry);
  if (single && item_count(global) != 1)
    fail(CL_INVALID_GLOBAL_WORK_SIZE, "it runs as a single work-item, but the global size is ",
         range_text(global));
  for (cl_uint i = 0; i < offset.dimensions; ++i) {
    if (offset.size[i] != 0 && flags_ & KB_KERNEL_FORBIDS_OFFSET)
      fail(CL_INVALID_GLOBAL_OFFSET, "it takes no global offset, but the offset is ",
           range_text(offset));
    if (offset.size[i] > SIZE_MAX - global.size[i])
      fail(CL_INVALID_GLOBAL_OFFSET, "the offset ", range_text(offset), " and the global size ",
           range_text(global), " add up to more than a size_t holds");
  }
  // Intel's driver refuses an offset of zero too.
  if (flags_ & KB_KERNEL_FORBIDS_OFFSET)
    offset = {};
  if (limits_.required_size[0] != 0)
    apply_required_size(geometry);
  else if (limits_.max_size[0] != 0 || limits_.max_items != 0)
    apply_maximum(geometry);
  return geometry;
}

void GeometryRules::round_up(Geometry &geometry) const {
  const auto &group = geometry.local.dimensions != 0 ? geometry.local.size : limits_.required_size;
  // The size that is then chosen divides the range.
  if (group[0] == 0)
    return;
  kb_range rounded = geometry.global;
  for (cl_uint i = 0; i < rounded.dimensions; ++i) {
    const size_t rest = rounded.size[i] % group[i];
    if (rest != 0 && __builtin_add_overflow(rounded.size[i], group[i] - rest, &rounded.size[i]))
      fail(CL_INVALID_GLOBAL_WORK_SIZE, "the global size ", range_text(geometry.global),
           ", rounded up to a multiple of ", group[i], ", is more than a size_t holds");
  }
  geometry.global = rounded;
}

void GeometryRules::apply_required_size(Geometry &geometry) const {
  const auto &required = limits_.required_size;
  const bool given = geometry.local.dimensions != 0;
  if (!given)
    geometry.local = {geometry.global.dimensions, {required[0], required[1], required[2]}};
  for (cl_uint i = 0; i < 3; ++i)
    if (extent(geometry.local, i) != required[i])
      fail(CL_INVALID_WORK_GROUP_SIZE, "it requires work-groups of ", group_text(required),
           ", but the ", given ? "local" : "global", " size is ",
           range_text(given ? geometry.local : geometry.global));
}

void GeometryRules::apply_maximum(Geometry &geometry) const {
  kb_range &local = geometry.local;
  // A driver that does not know the attribute would choose a size beyond it.
  if (local.dimensions == 0) {
    local.dimensions = geometry.global.dimensions;
    size_t room = std::min(limit(limits_.max_items), device_items_);
    for (cl_uint i = 0; i < local.dimensions; ++i) {
      local.size[i] =
          largest_divisor(geometry.global.size[i], std::min(room, limit(limits_.max_size[i])));
      room /= local.size[i];
    }
  }
  for (cl_uint i = 0; i < local.dimensions; ++i)
    if (local.size[i] > limit(limits_.max_size[i]))
      fail(CL_INVALID_WORK_GROUP_SIZE, "its work-groups are at most ", group_text(limits_.max_size),
           ", but the local size is ", range_text(local));
  if (item_count(local) > limit(limits_.max_items))
    fail(CL_INVALID_WORK_GROUP_SIZE, "its work-groups have at most ", limits_.max_items,
         " work-items, but the local size is ", range_text(local));
}

std::string describe_refusal(cl_int status, const Geometry &geometry, cl_kernel built,
                             const DeviceFacts &device) {
  std::string message =
      concat("clEnqueueNDRangeKernel failed with global size ", range_text(geometry.global));
  if (geometry.offset.dimensions != 0)
    message += concat(", offset ", range_text(geometry.offset));
  if (geometry.local.dimensions != 0) {
    message += concat(" and local size ", range_text(geometry.local));
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE)
      message += fault_in_local_size(geometry, built, device);
  }
  return message;
}

} // namespace kernelbind
