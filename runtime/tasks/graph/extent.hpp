// Which bytes of the host's memory a piece of data is.
#pragma once

#include <kernelbind/tracked.hpp>

#include <compare>
#include <cstdint>

namespace kernelbind::tasks {

/// Rows without gaps are held as one, so that the same bytes are the same extent.
struct Extent {
  static Extent of(const kb::detail::host_rows &rows);

  void *data() const { return reinterpret_cast<void *>(start); }
  size_t bytes() const { return row_bytes * rows; }
  /// From the first byte to past the last.
  size_t reach() const { return (rows - 1) * pitch + row_bytes; }
  bool is_contiguous() const { return rows == 1; }

  bool overlaps(const Extent &other) const;
  /// May miss that one set of rows holds another.
  bool covers(const Extent &other) const;

  auto operator<=>(const Extent &) const = default;

  std::uintptr_t start = 0;
  size_t row_bytes = 0, rows = 1, pitch = 0;
};

} // namespace kernelbind::tasks
