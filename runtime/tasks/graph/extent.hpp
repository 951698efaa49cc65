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
  std::uintptr_t end() const { return start + reach(); }
  bool is_contiguous() const { return rows == 1; }

  Extent row(size_t index) const { return {start + index * pitch, row_bytes, 1, row_bytes}; }
  /// The first row that ends after an address. It may be beyond the last.
  size_t row_from(std::uintptr_t address) const {
    return address < start + row_bytes ? 0 : (address - start - row_bytes) / pitch + 1;
  }

  bool overlaps(const Extent &other) const;
  /// May miss that one set of rows holds another of a different pitch.
  bool covers(const Extent &other) const;

  auto operator<=>(const Extent &) const = default;

  std::uintptr_t start = 0;
  size_t row_bytes = 0, rows = 1, pitch = 0;
};

} // namespace kernelbind::tasks
