// A program's text for the driver, with what its directives say of lines, macros and branches.
#pragma once

#include "frontend/input/outline.hpp"

#include <map>
#include <set>

namespace kernelbind::frontend::instrument {

/// A line as #line directives name it.
struct Line {
  std::string literal; ///< The file's name, in quotes.
  unsigned number = 0;

  /// "k.cl:4"
  std::string text() const;
  auto operator<=>(const Line &) const = default;
};

/// The text from an #if, #elif or #else to the next of its conditional.
struct Branch {
  Span body;
  /// The directives of its conditional up to its own, which is the last. An #endif stands for a
  /// missing #else.
  std::vector<const Directive *> directives;
  std::optional<std::size_t> parent;
  bool is_dead = false; ///< Within `#if 0`.
};

/// A text of the same length as the source, in which other branches are on.
struct Configuration {
  std::string text;
  std::vector<std::string> flags;

  auto operator<=>(const Configuration &) const = default;
};

class Source {
public:
  /// `text` must outlive this object, and be within the limit on directives.
  explicit Source(const std::string &text);

  const std::string &text() const { return text_; }
  const std::vector<Directive> &directives() const { return outline_.directives; }
  /// In the order of the text.
  const std::vector<Branch> &branches() const { return branches_; }

  Line line(std::size_t index) const;
  Line line_at(std::size_t offset) const;
  /// The #define that holds `offset`, or null.
  const Directive *definition_at(std::size_t offset) const;
  /// Each #define and #undef of the macro.
  const std::vector<const Directive *> &directives_of(std::string_view macro) const;
  /// Whether a run-time option or a device may give the macro another definition than this text.
  bool is_replaceable(std::string_view macro) const;
  /// The innermost branch that holds `offset`.
  std::optional<std::size_t> branch_at(std::size_t offset) const;

  /// Turns branches on. `are_on` tells which are on by themselves. Conditions that read the same
  /// are given the same value throughout, so that a use finds its declaration.
  Configuration turn_on(const std::vector<std::size_t> &wanted,
                        const std::vector<bool> &are_on) const;

private:
  void add_branch(const Directive &directive, std::vector<std::size_t> &open);

  const std::string &text_;
  Outline outline_;
  std::vector<std::size_t> line_starts_;
  std::map<std::size_t, Line> markers_; ///< By the index of the line that each names.
  std::map<std::string, std::vector<const Directive *>, std::less<>> macros_;
  std::set<std::string, std::less<>> tested_names_;
  std::vector<Branch> branches_;
};

} // namespace kernelbind::frontend::instrument
