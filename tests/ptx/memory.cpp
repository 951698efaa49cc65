#include "memory.hpp"

namespace ptx {

std::byte *locate(Bytes space, Bits start, Bits address, std::size_t size) {
  require(address >= start && address - start + size <= space.size(), "out of bounds");
  require(address % size == 0, "misaligned");
  return space.data() + (address - start);
}

std::span<SharedMemory::Use> SharedMemory::uses(Bits address, std::size_t size) {
  const auto offset = locate(bytes_, shared_start, address, size) - bytes_.data();
  return {uses_.data() + offset / 2, (size + 1) / 2};
}

const std::byte *SharedMemory::read(unsigned warp, Bits address, std::size_t size) {
  for (Use &use : uses(address, size)) {
    require(!use.is_arriving, "a read of a copy that has not been waited for");
    require(use.write_period < period_ || use.writer == warp,
            "a read races with another warp's write");
    use.readers = (use.read_period == period_ ? use.readers : 0) | 1U << warp;
    use.read_period = period_;
  }
  return &bytes_[address - shared_start];
}

std::byte *SharedMemory::write(unsigned warp, Bits address, std::size_t size) {
  for (Use &use : uses(address, size)) {
    require(!use.is_arriving && use.products == 0, "a write races with a copy or a wgmma");
    require((use.write_period < period_ || use.writer == warp) &&
                (use.read_period < period_ || use.readers == 1U << warp),
            "a write races with another warp");
    use.write_period = period_;
    use.writer = warp;
    use.write_time = ++time_;
  }
  return &bytes_[address - shared_start];
}

std::byte *SharedMemory::begin_copy(unsigned warp, Bits address) {
  std::byte *target = write(warp, address, 16);
  for (Use &use : uses(address, 16))
    use.is_arriving = true;
  return target;
}

void SharedMemory::end_copy(unsigned warp, Bits address) {
  for (Use &use : uses(address, 16))
    use.is_arriving = false;
  write(warp, address, 16);
}

const std::byte *SharedMemory::begin_product(unsigned warp, Bits address) {
  for (Use &use : uses(address, 16)) {
    require(use.write_time < fences_[use.writer], "a wgmma reads a write with no fence.proxy");
    ++use.products;
  }
  return read(warp, address, 16);
}

void SharedMemory::end_product(unsigned warp, Bits address) {
  for (Use &use : uses(address, 16))
    --use.products;
  read(warp, address, 16);
}

} // namespace ptx
