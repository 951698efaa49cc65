// The kernels of a PTX file, as far as the built-ins' use the language. The rest is refused.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace ptx {

using Bits = std::uint64_t;
using Register = std::size_t; ///< Constants and symbols have registers too.
using Function = std::function<Bits(Bits, Bits, Bits, Bits)>;

struct Type {
  char kind; ///< b, u, s, f, or t for tf32.
  unsigned width;

  /// Drops the bits past the width, or for `s` makes them copies of the sign.
  Bits extend(Bits bits) const {
    const unsigned unused = 64 - width;
    return kind == 's' ? static_cast<Bits>(static_cast<std::int64_t>(bits << unused) >> unused)
                       : bits << unused >> unused;
  }
};

struct Instruction {
  std::string text;
  std::vector<std::string> words; ///< Its name, cut at the dots.
  std::vector<Type> types;
  std::vector<std::vector<Register>> operands; ///< An address is a base and an offset.
  Register guard = 0;
  bool runs_if = true;
  Function function; ///< Set for arithmetic.

  bool has(std::string_view word) const { return std::ranges::count(words, word) > 0; }
};

struct Parameter {
  std::size_t offset;
  bool is_buffer;
};

struct Kernel {
  std::vector<Parameter> parameters;
  std::vector<Instruction> code;
  std::map<std::string, Register> names;
  std::vector<Bits> values; ///< What each register starts with.
  std::size_t shared_bytes = 0, private_bytes = 0;
};

/// As on a GPU, shared memory does not start at 0.
constexpr std::size_t shared_start = 1024;

std::map<std::string, Kernel> parse(const std::string &text);

/// What an instruction makes of one thread's operands, or null if it is not arithmetic.
Function arithmetic(const Instruction &instruction);

} // namespace ptx
