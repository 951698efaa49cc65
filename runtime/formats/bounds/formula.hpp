// What a kernel reads and writes, as formulas of a launch's sizes and scalar arguments.
//
// A term is an integer for each work-item and each value of the counters, or else it is undefined.
// Where it is defined, it is what the kernel computes. An access is certain wherever its guard is
// defined and true, so nothing follows from a term that is undefined.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace kernelbind::bounds {

/// Tables hold these numbers, so a new one goes at the end and raises `format_version`.
enum class Op : std::uint8_t {
  unknown,
  constant, ///< the low word and the high word
  argument, ///< a parameter, and a byte offset in its value
  buffer,   ///< a target: zero if it is null, and else a number of its own
  counter,  ///< any number from zero up, such as that of a loop's iteration
  carried,  ///< a variable at the start of an iteration; tables never hold one
  work_dim,
  global_id, ///< a dimension, as for each of the next six
  local_id,
  group_id,
  global_size,
  local_size,
  num_groups,
  global_offset,
  convert,
  negation,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  power, ///< of a base from one up
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  min,
  max,
  less,
  equal,
  both,   ///< false if one is false, even if the other is undefined
  either, ///< true if one is true, likewise
  select
};

/// How many of a term's operands are terms.
constexpr unsigned arity(Op op) {
  return op < Op::convert ? 0 : op < Op::add ? 1 : op < Op::select ? 2 : 3;
}

/// What becomes of a result that the type cannot hold: it wraps, or it is undefined. A `ulong` that
/// wraps is kept as a `long`, so that `id - 1` is -1.
struct Type {
  std::uint8_t bits = 64;
  bool is_signed = true;
  bool wraps = false;

  bool operator==(const Type &) const = default;
};

inline constexpr Type wide{}, boolean{1, false}, non_negative{64, false};

/// An index into Formulas::terms. A term comes after its operands.
using TermId = std::uint32_t;

struct Term {
  Op op = Op::unknown;
  Type type = wide;
  std::array<std::uint32_t, 3> operands{};

  std::int64_t value() const {
    return static_cast<std::int64_t>(std::uint64_t{operands[1]} << 32 | operands[0]);
  }
};

struct Access {
  /// A parameter's index. Formulas::arrays follow the parameters.
  std::uint32_t target = 0;
  TermId offset = 0; ///< in bytes
  TermId guard = 0;
  std::uint32_t bytes = 0;
  bool is_write = false;
  std::uint32_t line = 0;
  std::string file;
};

/// A variable in local memory.
struct Array {
  std::string name;
  std::uint32_t bytes = 0;
  std::uint32_t element_bytes = 0;
};

struct Formulas {
  std::vector<Term> terms;
  std::vector<Access> accesses;
  std::vector<Array> arrays;
};

} // namespace kernelbind::bounds
