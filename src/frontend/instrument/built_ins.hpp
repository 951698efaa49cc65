// The built-in functions that access memory through a pointer, and a macro that checks each.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::frontend::instrument {

/// A macro that takes the function, its arguments in one pair of brackets, and then a site and
/// bounds for each pointer.
struct BuiltInCheck {
  struct Pointer {
    unsigned argument;
    bool is_written;
  };
  std::vector<Pointer> pointers;
  std::string macro;
  std::string definition;
};

struct BuiltInCall {
  std::string_view name;
  unsigned arguments = 0;
  bool returns_value = false;
  bool has_vector = false;  ///< Its result or its first argument is one.
  bool fills_local = false; ///< Its first argument points to local memory.
};

/// Absent for a function that this does not know.
std::optional<BuiltInCheck> check_for(const BuiltInCall &call);

/// Whether the function takes a pointer, but accesses nothing through it.
bool ignores_pointers(std::string_view name);

} // namespace kernelbind::frontend::instrument
