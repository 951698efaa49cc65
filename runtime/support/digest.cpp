#include "support/digest.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace kernelbind {
namespace {

constexpr std::array<std::uint64_t, 8> initial = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

constexpr std::uint8_t schedule[10][16] = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                           {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
                                           {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
                                           {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
                                           {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
                                           {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
                                           {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
                                           {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
                                           {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
                                           {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0}};

inline void mix(std::uint64_t &a, std::uint64_t &b, std::uint64_t &c, std::uint64_t &d,
                std::uint64_t x, std::uint64_t y) {
  a += b + x;
  d = std::rotr(d ^ a, 32);
  c += d;
  b = std::rotr(b ^ c, 24);
  a += b + y;
  d = std::rotr(d ^ a, 16);
  c += d;
  b = std::rotr(b ^ c, 63);
}

} // namespace

Hasher::Hasher() noexcept : state_(initial) {
  constexpr std::uint64_t sequential_without_key = 0x01010000;
  state_[0] ^= sequential_without_key | Digest{}.size();
}

void Hasher::compress(bool last) noexcept {
  std::uint64_t words[16];
  std::memcpy(words, block_.data(), block_size);
  if constexpr (std::endian::native == std::endian::big)
    for (auto &word : words)
      word = __builtin_bswap64(word);

  std::uint64_t v[16];
  std::ranges::copy(state_, v);
  std::ranges::copy(initial, v + 8);
  v[12] ^= length_;
  if (last)
    v[14] = ~v[14];

#pragma GCC unroll 12
  for (int round = 0; round < 12; ++round) {
    const auto &order = schedule[round % 10];
    mix(v[0], v[4], v[8], v[12], words[order[0]], words[order[1]]);
    mix(v[1], v[5], v[9], v[13], words[order[2]], words[order[3]]);
    mix(v[2], v[6], v[10], v[14], words[order[4]], words[order[5]]);
    mix(v[3], v[7], v[11], v[15], words[order[6]], words[order[7]]);
    mix(v[0], v[5], v[10], v[15], words[order[8]], words[order[9]]);
    mix(v[1], v[6], v[11], v[12], words[order[10]], words[order[11]]);
    mix(v[2], v[7], v[8], v[13], words[order[12]], words[order[13]]);
    mix(v[3], v[4], v[9], v[14], words[order[14]], words[order[15]]);
  }
  for (std::size_t i = 0; i < state_.size(); ++i)
    state_[i] ^= v[i] ^ v[i + 8];
}

Hasher &Hasher::add(const void *data, std::size_t size) noexcept {
  const auto *next = static_cast<const unsigned char *>(data);
  while (size > 0) {
    // A full block waits for more input, because the last one is treated differently.
    if (filled_ == block_size) {
      compress(false);
      filled_ = 0;
    }
    const std::size_t taken = std::min(size, block_size - filled_);
    std::memcpy(block_.data() + filled_, next, taken);
    filled_ += taken;
    length_ += taken;
    next += taken;
    size -= taken;
  }
  return *this;
}

Digest Hasher::digest() const noexcept {
  Hasher ending = *this;
  std::fill(ending.block_.begin() + filled_, ending.block_.end(), 0);
  ending.compress(true);
  Digest result;
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = static_cast<unsigned char>(ending.state_[i / 8] >> (i % 8 * 8));
  return result;
}

std::string to_hex(const Digest &digest) {
  constexpr char digits[] = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : digest)
    text += {digits[byte >> 4], digits[byte & 15]};
  return text;
}

} // namespace kernelbind
