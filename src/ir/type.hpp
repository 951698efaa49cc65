// Data types as the device lays them out. Sizes, alignments and offsets are in bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace kernelbind::ir {

struct Location {
  /// As messages and generated code cite it: never an absolute path.
  std::string file;
  unsigned line = 0;
};

/// An index into Program::types.
using TypeId = std::size_t;

/// `void`, or a struct that is declared and never defined. Only ever pointed to.
struct Void {};

/// size_t, ptrdiff_t and the like are Long or ULong; an atomic type is the scalar that it holds.
enum class Scalar { Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };

struct Vector {
  Scalar element = Scalar::Float;
  unsigned lanes = 0; ///< 2, 3, 4, 8 or 16.
};

struct Array {
  TypeId element = 0;
  std::uint64_t count = 0; ///< Zero for a flexible array member.
};

/// An address that is stored in memory. What it points to is not followed.
struct Pointer {};

struct Field {
  std::string name; ///< Empty for an anonymous struct or union.
  TypeId type = 0;
  std::uint64_t offset = 0;
};

struct Record {
  bool is_union = false;
  std::vector<Field> fields;
};

struct Enumerator {
  std::string name;
  std::int64_t value = 0; ///< The bit pattern, where the enum is unsigned.
};

struct Enum {
  Scalar underlying = Scalar::UInt;
  std::vector<Enumerator> enumerators;
};

struct Type {
  std::variant<Void, Scalar, Vector, Array, Pointer, Record, Enum> shape;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  /// Records and enums: the tag, else the typedef that names it, else empty.
  std::string name;
  /// OpenCL C that names this very type at the end of the program, whatever the user's scalar
  /// typedefs and macros say: `uint`, `atomic_int`, `float4[2][3]`, `struct Grid`, `Point`.
  /// Empty where there is no such name, as for an unnamed struct.
  std::string device_spelling;
  Location location; ///< Records and enums only.
};

inline bool is_user_type(const Type &type) {
  return std::holds_alternative<Record>(type.shape) || std::holds_alternative<Enum>(type.shape);
}

/// A user's typedef that a kernel's parameters reach, directly or through other types.
struct Alias {
  std::string name;
  TypeId type = 0;
};

} // namespace kernelbind::ir
