// The host's form of a program's types, with the device's exact layout.
#pragma once

#include "ir/module.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::emit {

struct HostType {
  /// Means the same in every module. For a record or an enum it holds a digest of the definition,
  /// which is how two modules come to share the type.
  std::string base;
  std::string extents; ///< `[4][3]`
  /// Records and enums: the definition, under its own include guard.
  std::string definition;
  /// Records and enums: the kernel's own name for the type as a name of C++, if it has one.
  std::string plain_name = {};

  std::string spelling() const { return base + extents; }
  std::string declare(std::string_view name) const;
};

/// What follows `struct` or `union`: the type's shared name, or the tag that the kernel gave it.
enum class Tags { Shared, KernelSide };

/// One for each of Program::types.
std::vector<HostType> host_types(const ir::Program &program, Tags tags = Tags::Shared);

/// The types of anonymous members, which are written inside the record that holds them.
std::set<ir::TypeId> anonymous_members(const ir::Program &program);

/// Whether the type's name is a tag, rather than a typedef.
bool has_tag(const ir::Type &type);

/// An enumerator's value as a constant of C, C++ and OpenCL C.
std::string enumerator_value(const ir::Enum &type, const ir::Enumerator &enumerator);

/// A hash of `text` for use in names, as eight hexadecimal digits.
std::string digest(std::string_view text);

} // namespace kernelbind::emit
