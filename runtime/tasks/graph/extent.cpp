#include "tasks/graph/extent.hpp"

namespace kernelbind::tasks {
namespace {

bool touches(const Extent &extent, std::uintptr_t from, std::uintptr_t to) {
  const std::uintptr_t first_end = extent.start + extent.row_bytes;
  const size_t row = from < first_end ? 0 : (from - first_end) / extent.pitch + 1;
  return row < extent.rows && extent.start + row * extent.pitch < to;
}

} // namespace

Extent Extent::of(const kb::detail::host_rows &rows) {
  const auto start = reinterpret_cast<std::uintptr_t>(rows.data);
  const size_t bytes = rows.row_bytes * rows.rows;
  if (bytes == 0 || rows.rows == 1 || rows.row_bytes == rows.pitch)
    return {start, bytes, 1, bytes};
  return {start, rows.row_bytes, rows.rows, rows.pitch};
}

bool Extent::overlaps(const Extent &other) const {
  if (rows > other.rows)
    return other.overlaps(*this);
  if (bytes() == 0 || other.bytes() == 0 || start >= other.start + other.reach() ||
      other.start >= start + reach())
    return false;
  for (size_t row = 0; row < rows; ++row)
    if (const std::uintptr_t from = start + row * pitch; touches(other, from, from + row_bytes))
      return true;
  return false;
}

bool Extent::covers(const Extent &other) const {
  return is_contiguous() && start <= other.start && other.start + other.reach() <= start + reach();
}

} // namespace kernelbind::tasks
