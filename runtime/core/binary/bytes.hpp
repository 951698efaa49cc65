#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace kernelbind::binary {

/// The little-endian number that `bytes` hold.
inline std::uint64_t number_in(std::string_view bytes) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    number |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << 8 * i;
  return number;
}

/// Removes the text up to `separator`, and returns it.
inline std::string_view take(std::string_view &text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

inline bool holds(std::string_view bytes, std::string_view part) {
  return bytes.find(part) != std::string_view::npos;
}

} // namespace kernelbind::binary
