// A file's directives, in every branch of its conditionals. No macro is expanded.
#pragma once

#include "core/source/embedded.hpp"

#include <span>

namespace kernelbind::source {

struct Directive {
  size_t begin, end; ///< whole lines, with the last line feed
  std::string keyword;
  std::string operand;        ///< without comments and continued lines
  const Part *part = nullptr; ///< of an #include that the generator has put in place

  /// The name that the operand starts with.
  std::string_view macro() const;
  bool opens_conditional() const { return keyword.starts_with("if"); }
  bool starts_other_branch() const { return keyword == "else" || keyword.starts_with("elif"); }
  bool is_pragma_once() const { return keyword == "pragma" && macro() == "once"; }
  bool is_include() const { return keyword.starts_with("include") || keyword == "import"; }
};

struct Outline {
  std::vector<Directive> directives;
  /// The macro that the file defines so that a second #include of it is empty.
  std::string guard;
  bool has_pragma_once = false;
  /// False if a comment is left open, or an #if, #else or #endif is unmatched.
  bool is_balanced = true;
};

/// Of `text` from `begin` on. Each copy or stand-in of `parts` that is in no other is one #include.
Outline outline_of(std::string_view text, size_t begin = 0, std::span<const Part> parts = {});

/// The identifier that `text` starts with.
std::string_view leading_name(std::string_view text);

} // namespace kernelbind::source
