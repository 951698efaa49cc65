#include "tasks/graph/extent.hpp"

namespace kernelbind::tasks {
namespace {

bool touches(const Extent &extent, const Extent &run) {
  const size_t row = extent.row_from(run.start);
  return row < extent.rows && extent.row(row).start < run.end();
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
  if (bytes() == 0 || other.bytes() == 0 || start >= other.end() || other.start >= end())
    return false;
  // With one pitch, each row of the later extent meets what its first row does, or less.
  if (pitch == other.pitch)
    return start <= other.start ? touches(*this, other.row(0)) : touches(other, row(0));
  if (rows > other.rows)
    return other.overlaps(*this);
  for (size_t index = row_from(other.start); index < rows; ++index)
    if (touches(other, row(index)))
      return true;
  return false;
}

bool Extent::covers(const Extent &other) const {
  if (other.start < start || other.end() > end())
    return false;
  return is_contiguous() || ((other.is_contiguous() || other.pitch == pitch) &&
                             (other.start - start) % pitch + other.row_bytes <= row_bytes);
}

} // namespace kernelbind::tasks
