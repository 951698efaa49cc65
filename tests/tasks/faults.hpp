// Faults that no driver has on request, put between the libraries and the real driver.
#pragma once

#include <atomic>
#include <cstddef>

namespace kernelbind::test {

/// They last as long as this object.
struct Faults {
  Faults();
  Faults(const Faults &) = delete;
  ~Faults();

  /// Each counts down, and strikes on reaching zero. The kernel runs, but its event then tells of a
  /// failure, calls nobody back, and has no effect on the kernels behind it.
  std::atomic<int> kernels_until_failure = 0, reads_until_failure = 0, writes_until_failure = 0;
  /// Buffers beyond this many at once cannot be made.
  std::atomic<size_t> most_buffers = static_cast<size_t>(-1);
  /// While set, no further kernel is seen to end.
  std::atomic<bool> hides_ends = false;

  std::atomic<size_t> kernels = 0, buffers = 0;
};

} // namespace kernelbind::test
