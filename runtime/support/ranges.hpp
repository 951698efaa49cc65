// How messages speak of a launch's range, and of an access outside a buffer.
#pragma once

#include "support/strings.hpp"

#include <kernelbind/launch.h>

#include <algorithm>
#include <cstdint>

namespace kernelbind {

/// "64x48"
inline std::string range_text(const kb_range &range) {
  return joined(std::span(range.size, range.dimensions), "x");
}

/// The first element that an access at `offset` touches outside a buffer. All three are in bytes.
inline std::int64_t first_element_outside(std::int64_t offset, std::int64_t buffer_size,
                                          std::int64_t element_size) {
  return offset < 0 ? (offset + 1) / element_size - 1
                    : std::max(offset, buffer_size) / element_size;
}

} // namespace kernelbind
