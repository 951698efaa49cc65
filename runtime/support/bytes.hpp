// Little-endian numbers, as all of kernelbind's files hold them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kernelbind {

/// The number that up to eight `bytes` hold.
inline std::uint64_t number_in(std::string_view bytes) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    number |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << 8 * i;
  return number;
}

/// The lowest `size` bytes of a number.
inline std::string bytes_of(std::uint64_t number, std::size_t size) {
  std::string bytes;
  for (std::size_t i = 0; i < size; ++i)
    bytes += static_cast<char>(number >> 8 * i);
  return bytes;
}

} // namespace kernelbind
