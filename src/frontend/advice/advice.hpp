// What to do about an error, for the causes that are common in real kernel files.
#pragma once

#include "frontend/input/files.hpp"

#include <string>
#include <string_view>

namespace kernelbind::frontend {

/// What the user has asked for, and can ask for. Advice names no flag that is given already, or
/// that the command lacks.
struct AdviceContext {
  int language_version = 120;
  bool is_cpp = false;
  bool takes_flags = true;      ///< Clang's, such as -D. A registry's files get none.
  bool needs_separator = false; ///< They go after `--`.
  bool takes_dialect = true;    ///< False once a dialect is given, too.
  bool takes_signatures_only = true;
};

/// If `file` is a host program that holds its kernels as text. Otherwise empty.
std::string advise_on_host_code(const File &file);

/// If the error at `place` comes of text that is not the OpenCL C that was expected, such as a
/// template. Otherwise empty.
std::string advise_on_text(Place place, const AdviceContext &context);

/// For a type or value that nothing declares. `is_misspelt` if the compiler knows one like it.
std::string advise_on_name(std::string_view name, bool is_misspelt, const AdviceContext &context);

/// For a syntax error outside bodies, if it is at what may be a macro of the host's. Otherwise
/// empty.
std::string advise_on_syntax(Place place, const AdviceContext &context);

/// For an included file that is not found.
std::string advise_on_header(std::string_view name, const AdviceContext &context);

} // namespace kernelbind::frontend
