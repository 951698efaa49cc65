// Adds the edits of one function, in one parse, to the plan.
#pragma once

#include "frontend/instrument/placer.hpp"
#include "frontend/instrument/plan.hpp"

#include <clang/AST/Expr.h>

namespace kernelbind::frontend::instrument {

/// Text for one side of a token.
struct Text {
  Point point;
  std::string text = {};
  const clang::Stmt *ended = nullptr; ///< The node that the token is the last of, if any.
};

inline Text before(const clang::Stmt *node, std::string text = {}) {
  return {{node->getBeginLoc(), true}, std::move(text)};
}

inline Text after(const clang::Stmt *node, std::string text = {}) {
  return {{node->getEndLoc(), false}, std::move(text), node};
}

/// As checks.cl numbers them.
enum Verb { Reads = 1, Writes = 2 };

struct Writer {
  Plan &plan;
  Placer &placer;
  std::string function;
  bool has_group_size = false;

  std::vector<Placement> place(const std::vector<Text> &texts) const {
    std::vector<Point> points;
    for (const Text &text : texts)
      points.push_back(text.ended ? Point{placer.end_of(text.ended), false} : text.point);
    return placer.place(points);
  }

  /// Completes `edit` with the texts.
  void add(Edit edit, const std::vector<Text> &texts) const {
    edit.placements = place(texts);
    // A read is best checked where it is written, so that it stays checked if the macro around it
    // is replaced. For the rest, the macro may also use its argument as a name or a target.
    if (edit.kind == Edit::Read)
      std::ranges::reverse(edit.placements);
    if (edit.kind == Edit::Write || edit.kind == Edit::Follow)
      std::erase_if(edit.placements, [&](const Placement &placement) {
        return texts.back().text.starts_with(')') && !placer.ends_expression(placement);
      });
    for (const Text &text : texts)
      edit.insertions.push_back({text.point.is_before, text.text});
    edit.function = function;
    edit.offset = edit.offset ? edit.offset : placer.offset_of(texts.front().point.token);
    plan.edits.add(std::move(edit));
  }

  void note(const clang::Stmt *node, std::string text) const {
    plan.note(placer.offset_of(node->getBeginLoc()), std::move(text));
  }

  /// The number by which a report gives the line and the kind of an access.
  std::size_t site(const clang::Expr *access, Verb verb, bool is_global) const {
    const Line line = plan.source.line_at(placer.offset_of(access->getExprLoc()));
    return 8 * plan.label(line.text()) + verb + (is_global ? 4 : 0);
  }

  /// Whether the pointer must point into one of the kernel's buffers.
  bool is_global(const clang::Expr *pointer) const {
    return !plan.has_global_variables &&
           pointer->getType()->getPointeeType().getAddressSpace() == clang::LangAS::opencl_global;
  }
};

/// The function that a call names, if the source defines it.
inline const clang::FunctionDecl *helper_of(const clang::CallExpr *call) {
  const clang::FunctionDecl *callee = call->getDirectCallee();
  return callee ? callee->getDefinition() : nullptr;
}

} // namespace kernelbind::frontend::instrument
