// BLAKE2b-256 (RFC 7693): collision resistant, and fast without special instructions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace kernelbind {

using Digest = std::array<unsigned char, 32>;

class Hasher {
public:
  Hasher() noexcept;
  Hasher &add(const void *data, std::size_t size) noexcept;
  /// The digest of all that was added so far.
  Digest digest() const noexcept;

private:
  static constexpr std::size_t block_size = 128;
  void compress(bool last) noexcept;

  std::array<std::uint64_t, 8> state_;
  std::array<unsigned char, block_size> block_{};
  std::size_t filled_ = 0;
  std::uint64_t length_ = 0;
};

std::string to_hex(const Digest &digest);

} // namespace kernelbind
