#include "core/memory/region.hpp"

#include "core/memory/transfer.hpp"

#include <algorithm>

namespace kernelbind {
namespace {

Triple widen(const kb_range &range, size_t rest) {
  Triple wide{rest, rest, rest};
  std::copy_n(range.size, std::min(range.dimensions, 3U), wide.begin());
  return wide;
}

std::string join(const Triple &numbers, cl_uint dimensions, const char *separator) {
  return joined(std::span(numbers.data(), std::min(dimensions, 3U)), separator);
}

} // namespace

std::string describe_size(const kb_range &size) {
  return join(widen(size, 1), size.dimensions, " x ");
}

size_t count_elements(const kb_range &size) {
  const Triple wide = widen(size, 1);
  return multiply(multiply(wide[0], wide[1]), wide[2]);
}

Box::Box(const kb_region &region, const char *what, const kb_range *image_size)
    : given_size(region.size), given_grid(image_size               ? *image_size
                                          : region.grid.dimensions ? region.grid
                                                                   : region.size),
      size(widen(given_size, 1)), origin(widen(region.origin, 0)), grid(widen(given_grid, 1)) {
  if (std::ranges::any_of(region.reserved, std::identity()))
    fail(CL_INVALID_VALUE, "kb_region.reserved must be zero: initialise the whole struct");
  if (image_size && region.grid.dimensions)
    fail(CL_INVALID_VALUE, what, " has a grid, but an image knows its own size");
  const cl_uint dimensions = given_size.dimensions;
  if (dimensions < 1 || dimensions > 3)
    fail(CL_INVALID_VALUE, what, " has ", dimensions, " dimensions, but needs 1 to 3");
  const char *whole = image_size ? "the image" : "its grid";
  if (region.origin.dimensions && region.origin.dimensions != dimensions)
    fail(CL_INVALID_VALUE, what, " has ", dimensions, " dimensions, but its origin has ",
         region.origin.dimensions);
  if (given_grid.dimensions != dimensions)
    fail(CL_INVALID_VALUE, what, " has ", dimensions, " dimensions, but ", whole, " has ",
         given_grid.dimensions);
  for (cl_uint i = 0; i < dimensions; ++i)
    if (origin[i] > grid[i] || size[i] > grid[i] - origin[i])
      fail(CL_INVALID_VALUE, what, " of ", describe_size(given_size), " at (",
           join(origin, dimensions, ", "), ") does not fit in ", whole, " of ",
           describe_size(given_grid));
}

void Box::check_same_size(const Box &other) const {
  if (size != other.size)
    fail(CL_INVALID_VALUE, "the two regions must have one size, but are ",
         describe_size(given_size), " and ", describe_size(other.given_size));
}

void Box::check_disjoint(const Box &other) const {
  for (size_t i = 0; i < size.size(); ++i)
    if (origin[i] >= other.origin[i] + size[i] || other.origin[i] >= origin[i] + size[i])
      return;
  fail(CL_MEM_COPY_OVERLAP, "the regions of ", describe_size(given_size), " at (",
       join(origin, given_size.dimensions, ", "), ") and (",
       join(other.origin, given_size.dimensions, ", "), ") overlap");
}

} // namespace kernelbind
