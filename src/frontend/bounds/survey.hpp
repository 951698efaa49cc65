// What must be known of a whole function before its body is evaluated in order.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace clang {
class Expr;
class Stmt;
class VarDecl;
} // namespace clang

namespace kernelbind::frontend {

class Survey {
public:
  explicit Survey(const clang::Stmt &body) { visit(&body); }

  /// Whether it has only statements and expressions that the evaluator knows.
  bool is_structured() const { return is_structured_; }
  /// Whether a pointer may reach the variable.
  bool is_address_taken(const clang::VarDecl &variable) const {
    return addressed_.contains(&variable);
  }
  /// The variables that a loop assigns, some of them repeatedly.
  llvm::ArrayRef<const clang::VarDecl *> assigned_in(const clang::Stmt &loop) const;

private:
  void visit(const clang::Stmt *statement);
  void visit_children(const clang::Stmt &statement);
  void visit_cases(const clang::Stmt &body);

  bool is_structured_ = true;
  llvm::SmallPtrSet<const clang::VarDecl *, 8> addressed_;
  llvm::SmallVector<const clang::VarDecl *> assigned_;
  llvm::SmallDenseMap<const clang::Stmt *, std::pair<std::size_t, std::size_t>> loops_;
};

/// The array in `array[i]`, if the expression is an array that has become a pointer. Else null.
const clang::Expr *decayed_array(const clang::Expr &pointer);

} // namespace kernelbind::frontend
