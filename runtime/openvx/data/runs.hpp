// Walking two layouts of one box together, in the longest runs of bytes that both have.
#pragma once

#include "openvx/data/memory.hpp"

#include <kernelbind/memory.h>

#include <cstring>

namespace kernelbind::openvx {

/// The bytes from a box's first to its last. SIZE_MAX if they are too many to count.
inline size_t span_of(const Sizes &extent, const Sizes &strides) {
  size_t bytes = 1, step = 0;
  for (size_t index = 0; index < extent.size(); ++index)
    if (__builtin_mul_overflow(extent[index] - 1, strides[index], &step) ||
        __builtin_add_overflow(bytes, step, &bytes))
      return SIZE_MAX;
  return bytes;
}

struct Runs {
  struct Dimension {
    size_t count, from_stride, to_stride;
  };

  Runs(const Sizes &extent, const Sizes &from_strides, const Sizes &to_strides) {
    for (size_t index = 0; index < extent.size(); ++index) {
      if (outer.empty() && from_strides[index] == length && to_strides[index] == length)
        length *= extent[index];
      else if (extent[index] > 1)
        outer.push_back({extent[index], from_strides[index], to_strides[index]});
    }
  }

  /// Calls `visit` with the two offsets of each run. It leaves out the `kept` innermost dimensions.
  void each(size_t from, size_t to, auto visit, size_t kept = 0) const {
    walk(outer.size(), from, to, visit, kept);
  }

  void copy(const std::byte *from, std::byte *to) const {
    each(0, 0,
         [&](size_t source, size_t target) { std::memcpy(to + target, from + source, length); });
  }

  size_t length = 1;
  std::vector<Dimension> outer;

private:
  template <class Visit>
  void walk(size_t rank, size_t from, size_t to, Visit &visit, size_t kept) const {
    if (rank == kept)
      return visit(from, to);
    const Dimension &last = outer[rank - 1];
    for (size_t index = 0; index < last.count; ++index)
      walk(rank - 1, from + index * last.from_stride, to + index * last.to_stride, visit, kept);
  }
};

inline kb_transfer transfer_on(const Block &block, bool waits) {
  kb_transfer how{};
  how.queue = block.queue.get();
  how.blocking = waits;
  return how;
}

} // namespace kernelbind::openvx
