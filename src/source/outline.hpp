// A file's directives and comments, in every branch of its conditionals.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::source {

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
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
};

struct Outline {
  std::vector<Directive> directives;
  /// Comments that start their line or follow one that does.
  std::vector<Span> comments;
  /// The macro that the file defines so that a second #include of it is empty.
  std::string guard;
  bool has_pragma_once = false;
  /// Every conditional and comment that the file opens, it closes, and the other way round.
  bool is_balanced = true;

  /// The directive whose lines hold `offset`, or null.
  const Directive *directive_at(std::size_t offset) const;
};

/// Throws Refusal past limits::directives.
Outline outline(std::string_view text);

struct HeaderName {
  std::string name;
  bool is_angled = false;
};

/// Reads `"name"` or `<name>` from the start of `text`.
std::optional<HeaderName> header_name(std::string_view text);

/// The comment that documents the declaration at `offset`, without its markers.
std::string doc_comment(std::string_view source, const Outline &outline, std::size_t offset);

} // namespace kernelbind::source
