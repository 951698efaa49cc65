// Keeps the macros of earlier headers, such as termios.h's B0, away from the kernels' names.
#pragma once

#include "emit/binding/binding.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::emit {

/// Preprocessor lines that suspend any macro of these names, and lines that bring them back. A
/// macro cannot be avoided by renaming, as no list could hold those of every library.
///
/// Some code must come before `begin`. clangd compiles a file's leading directives apart from the
/// rest, and forgets the macros that they pushed.
struct MacroGuard {
  explicit MacroGuard(std::vector<std::string_view> names);

  std::string begin;
  std::string end;
};

/// The names of the module's parameters.
void add_parameter_names(const Binding &binding, std::vector<std::string_view> &names);

/// The names of the members and enumerators of the program's types.
void add_member_names(const ir::Program &program, std::vector<std::string_view> &names);

} // namespace kernelbind::emit
