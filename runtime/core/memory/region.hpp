// Boxes in grids, checked and widened to the three dimensions that OpenCL takes.
#pragma once

#include <kernelbind/memory.h>

#include <array>
#include <string>

namespace kernelbind {

using Triple = std::array<size_t, 3>;

/// "640 x 480".
std::string describe_size(const kb_range &size);

/// Throws on overflow.
size_t count_elements(const kb_range &size);

struct Box {
  /// Throws unless `region` is well formed and within its grid. An image gives its own.
  Box(const kb_region &region, const char *what, const kb_range *image_size = nullptr);

  size_t elements() const { return count_elements(given_size); }

  /// Throws unless the other side of a transfer has the same size.
  void check_same_size(const Box &other) const;

  /// Throws if a box of the same size, in the same grid, shares an element with this one.
  void check_disjoint(const Box &other) const;

  kb_range given_size;
  kb_range given_grid;
  Triple size;
  Triple origin;
  Triple grid;
};

} // namespace kernelbind
