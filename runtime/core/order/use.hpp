// Which memory a command uses, and whether two uses meet.
#pragma once

#include <kernelbind/base.h>

#include <optional>
#include <string_view>

namespace kernelbind::order {

/// Equally spaced runs of a buffer's bytes or an image's pixels, in rising order. None is empty.
struct Runs {
  size_t first = 0;
  size_t length = 0;
  size_t rows = 1;
  size_t row_pitch = 0;
  size_t slices = 1;
  size_t slice_pitch = 0;

  bool operator==(const Runs &) const = default;
  size_t count() const { return rows * slices; }
  size_t start(size_t run) const {
    return first + run % rows * row_pitch + run / rows * slice_pitch;
  }
  size_t end() const { return start(count() - 1) + length; }
};

struct Use {
  cl_mem memory;
  bool writes;
  /// For messages: "the source", "argument 0 'out' (global int *)".
  std::string_view name;
  /// Not known for a kernel, which may use any part.
  std::optional<Runs> runs = {};
};

/// A use, as a part of the object that is no part of another.
struct Extent {
  explicit Extent(const Use &use);

  bool operator==(const Extent &) const = default;
  bool overlaps(const Extent &other) const;
  bool covers(const Extent &other) const;

  cl_mem whole;
  Runs runs;
  /// Whether all of `runs` is used, rather than some unknown part.
  bool is_exact;
};

} // namespace kernelbind::order
