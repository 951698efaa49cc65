#include "core/order/use.hpp"

#include "support/info.hpp"

#include <algorithm>

namespace kernelbind::order {
namespace {

size_t count_pixels(cl_mem image) {
  size_t pixels = 1;
  for (const cl_image_info side :
       {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE})
    pixels *= std::max<size_t>(info<size_t>(ImageOf{image}, side), 1);
  return pixels;
}

} // namespace

Extent::Extent(const Use &use)
    : whole(use.memory), runs(use.runs.value_or(Runs{})), is_exact(use.runs.has_value()) {
  const bool is_buffer = info<cl_mem_object_type>(use.memory, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER;
  if (!is_exact)
    runs.length = is_buffer ? info<size_t>(use.memory, CL_MEM_SIZE) : count_pixels(use.memory);
  if (!is_buffer)
    return;
  if (const auto parent = info<cl_mem>(use.memory, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    whole = parent;
    runs.first += info<size_t>(use.memory, CL_MEM_OFFSET);
  }
}

bool Extent::overlaps(const Extent &other) const {
  if (whole != other.whole || runs.end() <= other.runs.first || other.runs.end() <= runs.first)
    return false;
  for (size_t own = 0, theirs = 0; own < runs.count() && theirs < other.runs.count();) {
    if (runs.start(own) + runs.length <= other.runs.start(theirs))
      ++own;
    else if (other.runs.start(theirs) + other.runs.length <= runs.start(own))
      ++theirs;
    else
      return true;
  }
  return false;
}

bool Extent::covers(const Extent &other) const {
  const bool has_gaps = runs.end() - runs.first != runs.count() * runs.length;
  return whole == other.whole && !has_gaps && runs.first <= other.runs.first &&
         other.runs.end() <= runs.end();
}

} // namespace kernelbind::order
