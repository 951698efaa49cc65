// From Clang's locations in one parse to the places in the source where text can be inserted.
#pragma once

#include "frontend/instrument/edits.hpp"

#include <clang/AST/Expr.h>
#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceManager.h>

namespace kernelbind::frontend::instrument {

/// One side of a token.
struct Point {
  clang::SourceLocation token;
  bool is_before = false;
};

class Placer {
public:
  Placer(const Source &source, Edits &edits, const clang::SourceManager &sources,
         const clang::LangOptions &language)
      : source_(source), edits_(edits), sources_(sources), language_(language) {}

  /// Each text that has all the points: the source itself, or a macro's body. What is a macro's
  /// whole argument stands both in its body and where it is written, which comes later.
  std::vector<Placement> place(const std::vector<Point> &points);

  /// The last token of `node`. Clang's own answer leaves out the last bracket of `(float4)(1)`.
  clang::SourceLocation end_of(const clang::Stmt *node) const;

  /// Whether an expression that ends with this placement ends there under any options.
  bool ends_expression(const Placement &placement) const;

  /// The offset of a token, or of the use of the macro whose body has it.
  std::size_t offset_of(clang::SourceLocation token) const;

  /// Whether `token` owes its place to a macro that an option may replace, and `user` does not.
  /// Without a user, only a macro's body counts.
  bool may_differ(clang::SourceLocation token, clang::SourceLocation user = {}) const;

private:
  void add_placements(std::vector<Point> points, std::vector<Placement> &placements);
  bool lift(Point &point) const;
  clang::SourceLocation outermost(Point point) const;
  bool follows_bracket(clang::SourceLocation token) const;
  clang::SourceLocation bracket_after(clang::SourceLocation token) const;
  clang::SourceLocation context_of(clang::SourceLocation token) const;
  const Directive *definition_of(clang::SourceLocation token) const;
  bool is_replaceable(clang::SourceLocation token) const;
  bool is_quoted(clang::SourceLocation parameter) const;
  std::optional<std::size_t> expansion_of(clang::SourceLocation token);
  void add_placement(std::size_t expansion, const std::vector<Point> &points,
                     std::vector<Placement> &placements) const;
  unsigned length_of(clang::SourceLocation token) const;

  const Source &source_;
  Edits &edits_;
  const clang::SourceManager &sources_;
  const clang::LangOptions &language_;
  std::map<clang::FileID, std::optional<std::size_t>> expansions_;
};

} // namespace kernelbind::frontend::instrument
