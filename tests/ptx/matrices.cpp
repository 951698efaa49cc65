// In the PTX manual's layouts, thread t holds word t % 4 of line t / 4 of each block of 8 x 16
// bytes.
#include "warp.hpp"

#include <CL/cl_half.h>

#include <bit>
#include <cstring>

namespace ptx {
namespace {

/// Sets the factors that the word-th word of a line holds. Tensor cores truncate a float to tf32.
void unpack(std::array<float, 16> &line, std::size_t word, Bits bits, bool is_tf32) {
  if (is_tf32) {
    line[word] = std::bit_cast<float>(static_cast<std::uint32_t>(bits & 0xffffe000));
  } else {
    line[2 * word] = cl_half_to_float(static_cast<cl_half>(bits));
    line[2 * word + 1] = cl_half_to_float(static_cast<cl_half>(bits >> 16));
  }
}

} // namespace

void Warp::shuffle(const Instruction &instruction) {
  require(instruction.has("bfly") && at(instruction, 3, 0) == 31, "the emulator lacks this mode");
  const auto values = registers_[instruction.operands[1][0]];
  for (unsigned lane = 0; lane < 32; ++lane)
    at(instruction, 0, lane) = values[(lane ^ at(instruction, 2, lane)) % 32];
}

void Warp::load_matrices(const Instruction &instruction) {
  const std::size_t count = instruction.operands[0].size();
  std::array<std::array<std::uint16_t, 8>, 32> lines{};
  for (unsigned lane = 0; lane < 8 * count; ++lane)
    std::memcpy(&lines[lane], shared_.read(index_, address(instruction, 1, lane, true), 16), 16);
  const bool is_transposed = instruction.has("trans");
  for (std::size_t block = 0; block < count; ++block)
    for (unsigned lane = 0; lane < 32; ++lane) {
      const auto element = [&](unsigned column) -> Bits {
        return is_transposed ? lines[8 * block + column][lane / 4]
                             : lines[8 * block + lane / 4][column];
      };
      at(instruction, 0, lane, block) = element(lane % 4 * 2) | element(lane % 4 * 2 + 1) << 16;
    }
}

/// The lines whose two packets are in the `first` and `second` registers of an operand.
Warp::Block Warp::block_of(const Instruction &instruction, std::size_t operand, std::size_t first,
                           std::size_t second) {
  const bool is_tf32 = instruction.has("tf32");
  require(is_tf32 || instruction.has("f16"), "the emulator lacks these types");
  Block block{};
  for (unsigned lane = 0; lane < 32; ++lane) {
    unpack(block[lane / 4], lane % 4, at(instruction, operand, lane, first), is_tf32);
    unpack(block[lane / 4], 4 + lane % 4, at(instruction, operand, lane, second), is_tf32);
  }
  return block;
}

/// Multiplies the 16 rows in operand 1 by each 8 columns, and adds them to operand `addend`.
void Warp::accumulate(const Instruction &instruction, std::size_t addend,
                      std::span<const Block> right) {
  const std::array left{block_of(instruction, 1, 0, 2), block_of(instruction, 1, 1, 3)};
  require(instruction.operands[0].size() == 4 * right.size(), "the emulator lacks this shape");
  for (std::size_t i = 0; i < 4 * right.size(); ++i) {
    Bits *results = &at(instruction, 0, 0, i);
    const Bits *addends = &at(instruction, addend, 0, i);
    for (std::size_t lane = 0; lane < 32; ++lane) {
      const auto &row = left[i / 2 % 2][lane / 4], &column = right[i / 4][lane % 4 * 2 + i % 2];
      auto sum = std::bit_cast<float>(static_cast<std::uint32_t>(addends[lane]));
      for (std::size_t k = 0; k < row.size(); ++k)
        sum += row[k] * column[k];
      results[lane] = std::bit_cast<std::uint32_t>(sum);
    }
  }
}

/// This warp's 16 rows of a wgmma. Its registers are used only when it is waited for.
void Warp::start_product(const Instruction &instruction) {
  const Bits descriptor = at(instruction, 2, 0);
  std::string flags;
  for (std::size_t i = 3; i < instruction.operands.size(); ++i)
    flags += std::to_string(at(instruction, i, 0));
  require(descriptor >> 46 == 1 << 16 && instruction.operands[1].size() == 4 &&
              (flags == "111" || flags == "1110"),
          "the emulator has only D += A B, with A in registers and B swizzled by 128 bytes");
  const Bits start = 16 * (descriptor & 0x3fff), stride = 16 * (descriptor >> 32 & 0x3fff);
  const bool is_tf32 = instruction.has("tf32");
  std::vector<Block> right(instruction.operands[0].size() / 4);
  std::vector<Bits> packets;
  for (std::size_t line = 0; line < 8 * right.size(); ++line)
    for (std::size_t packet = 0; packet < 2; ++packet) {
      const Bits plain = start + line / 8 * stride + line % 8 * 128 + packet * 16;
      packets.push_back(plain ^ (plain >> 7 & 7) << 4);
      std::array<std::uint32_t, 4> words{};
      std::memcpy(&words, shared_.begin_product(index_, packets.back()), 16);
      for (std::size_t word = 0; word < 4; ++word)
        unpack(right[line / 8][line % 8], 4 * packet + word, words[word], is_tf32);
    }
  products_.groups.back().emplace_back([this, &instruction, right, packets] {
    accumulate(instruction, 0, right);
    for (const Bits packet : packets)
      shared_.end_product(index_, packet);
  });
}

} // namespace ptx
