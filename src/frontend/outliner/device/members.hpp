// A kernel's object, split into the parts that become parameters.
#pragma once

#include "frontend/outliner/parse/declarations.hpp"

namespace kernelbind::outliner {

struct Member {
  enum Kind {
    Number,
    Bytes, ///< A long array, or a union, without pointers.
    GlobalMemory,
    LocalMemory,
    Pointer,
    HostOnly ///< It means nothing on a device, so a kernel that uses it is refused.
  };
  Kind kind = Number;
  std::string name; ///< The capture's name and the path within it, as words. It may repeat.
  std::uint64_t offset = 0, size = 0, alignment = 1;
  clang::QualType type;        ///< Of a number, or of the pointer that the device holds.
  clang::SourceLocation place; ///< In the user's code, where there is one.
  std::string refusal;         ///< For HostOnly.
  /// If it is the first member of an array that is in no other, or is of kind Bytes, that whole.
  clang::QualType array = {};
  std::uint64_t array_offset = 0;
  /// If it is the first member of a class that has no pointers, and is in no array or other such
  /// class, the bytes of that class.
  std::uint64_t class_begin = 0, class_end = 0;
};

/// In the order of their declarations. Reports an object that is far too large, or whose layout is
/// in doubt.
std::vector<Member> split_object(const Unit &unit, const KernelUse &kernel);

} // namespace kernelbind::outliner
