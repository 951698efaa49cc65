// 32 threads. They take turns with other warps from barrier to barrier, and what they start in the
// background ends as late as it may, so that a missing wait shows.
#pragma once

#include "memory.hpp"

#include <array>
#include <deque>

namespace ptx {

using Size = std::array<std::size_t, 3>;

struct Launch {
  const Kernel &kernel;
  Bytes arguments;
  std::vector<Bytes> buffers;
  Size groups, group_size;
};

void run(const Launch &launch);

class Warp {
public:
  Warp(const Launch &launch, SharedMemory &shared, Size group, unsigned index);

  /// Returns false once all the threads have ended.
  bool run_to_barrier();

private:
  using Mask = std::uint32_t;
  using Block = std::array<std::array<float, 16>, 8>; ///< 8 lines of an operand, by depth.

  /// Operations in the background. Each group holds what ends its members.
  struct Pending {
    std::deque<std::vector<std::function<void()>>> groups{1};
    void wait(Bits left);
  };

  Bits &at(const Instruction &instruction, std::size_t operand, unsigned lane, std::size_t i = 0) {
    return registers_[instruction.operands.at(operand).at(i)][lane];
  }
  Bits address(const Instruction &instruction, std::size_t operand, unsigned lane, bool is_shared);
  std::byte *in_global(Bits address, std::size_t size) const;

  void execute(const Instruction &instruction, Mask lanes);
  void calculate(const Instruction &instruction, Mask lanes);
  void move_parts(const Instruction &instruction, unsigned lane);
  void load_or_store(const Instruction &instruction, unsigned lane);
  void copy(const Instruction &instruction, unsigned lane);

  // What the threads do together, in matrices.cpp.
  void shuffle(const Instruction &instruction);
  void load_matrices(const Instruction &instruction);
  Block block_of(const Instruction &instruction, std::size_t operand, std::size_t first,
                 std::size_t second);
  void accumulate(const Instruction &instruction, std::size_t addend, std::span<const Block> right);
  void start_product(const Instruction &instruction);

  const Launch &launch_;
  SharedMemory &shared_;
  unsigned index_;
  std::vector<std::array<Bits, 32>> registers_;
  std::vector<std::byte> private_;
  std::map<std::size_t, Mask> paths_; ///< The threads that are at each instruction.
  Mask alive_ = 0;
  Pending copies_, products_;
};

} // namespace ptx
