// A file's directives and comments, in every branch of its conditionals.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::frontend {

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct HeaderName {
  std::string name;
  bool is_angled = false;
};

struct Directive {
  enum Kind { If, Elif, Else, Endif, Include, Define, Undef, PragmaOnce, Line, Other };
  Kind kind = Other;
  Span span; ///< Whole lines, with the last line feed.
  std::string keyword;
  /// What follows the keyword, without comments and continued lines.
  std::string operand;

  /// The name that the operand starts with.
  std::string_view macro() const;
  /// The file of an Include, unless a macro gives it.
  std::optional<HeaderName> header() const;
};

struct Outline {
  std::vector<Directive> directives;
  /// The comments that have no code before them on their line.
  std::vector<Span> comments;
  /// The macro that the file defines so that a second #include of it is empty.
  std::string guard;
  bool has_pragma_once = false;
  /// False if a comment is left open, or an #if, #else or #endif is unmatched.
  bool is_balanced = true;

  /// The directive whose lines hold `offset`, or null.
  const Directive *directive_at(std::size_t offset) const;
};

/// Absent past limits::directives.
std::optional<Outline> outline(const std::string &text);

/// Reads `"name"` or `<name>` from the start of `text`.
std::optional<HeaderName> header_name(std::string_view text);

/// The comment that documents the declaration at `offset`, as UTF-8 without its markers.
std::string doc_comment(std::string_view source, const Outline &outline, std::size_t offset);

} // namespace kernelbind::frontend
