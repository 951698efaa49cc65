// A launch's memory. Any access whose result a GPU would not promise throws.
#pragma once

#include "kernel.hpp"

#include <span>

namespace ptx {

using Bytes = std::span<std::byte>;

/// The bytes at an address in a space that starts at `start`. They must be aligned to their size.
std::byte *locate(Bytes space, Bits start, Bits address, std::size_t size);

/// Remembers which warps have used each byte since the last barrier.
class SharedMemory {
public:
  SharedMemory(std::size_t size, std::size_t warps)
      : bytes_(size, std::byte{0xff}), uses_(size / 2 + 1), fences_(warps) {}

  const std::byte *read(unsigned warp, Bits address, std::size_t size);
  std::byte *write(unsigned warp, Bits address, std::size_t size);
  void barrier() { ++period_; }
  void fence_proxy(unsigned warp) { fences_[warp] = ++time_; }

  /// Until it ends, a copy forbids any use of its packet of 16 bytes, and a wgmma any write.
  std::byte *begin_copy(unsigned warp, Bits address);
  void end_copy(unsigned warp, Bits address);
  const std::byte *begin_product(unsigned warp, Bits address);
  void end_product(unsigned warp, Bits address);

private:
  struct Use {
    unsigned write_period = 0, writer = 0, write_time = 0, read_period = 0;
    std::uint32_t readers = 0;
    std::uint16_t products = 0;
    bool is_arriving = false;
  };

  std::span<Use> uses(Bits address, std::size_t size);

  std::vector<std::byte> bytes_;
  std::vector<Use> uses_; ///< One for each two bytes.
  std::vector<unsigned> fences_;
  unsigned period_ = 1, time_ = 0;
};

inline void require(bool holds, const char *fault) {
  if (!holds)
    throw std::runtime_error(fault);
}

} // namespace ptx
