// What must be known of a whole function before its body is evaluated in order.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace clang {
class CallExpr;
class Expr;
class FunctionDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace kernelbind::frontend {

class Survey {
public:
  /// Whether a function borrows() its parameter with this index.
  using Borrows = llvm::function_ref<bool(const clang::FunctionDecl &, unsigned)>;

  Survey(const clang::Stmt &body, Borrows borrows) : borrows_(borrows) { visit(&body); }

  /// Whether it has only statements and expressions that the evaluator knows.
  bool is_structured() const { return is_structured_; }
  /// Whether a parameter points to private memory, and only ever serves to reach what it points to.
  bool borrows(const clang::VarDecl &parameter) const;
  /// Whether a pointer may reach the variable, other than one that is borrowed.
  bool is_address_taken(const clang::VarDecl &variable) const {
    return addressed_.contains(&variable);
  }
  /// The variables that a loop assigns, some of them repeatedly. A borrowed pointer stands for what
  /// it points to.
  llvm::ArrayRef<const clang::VarDecl *> assigned_in(const clang::Stmt &loop) const;

private:
  void visit(const clang::Stmt *statement);
  void visit_children(const clang::Stmt &statement);
  void visit_cases(const clang::Stmt &body);
  void visit_call(const clang::CallExpr &call);

  Borrows borrows_; ///< Only for the constructor.
  bool is_structured_ = true;
  llvm::SmallPtrSet<const clang::VarDecl *, 8> addressed_;
  /// Pointers to private memory that are used as values, or changed.
  llvm::SmallPtrSet<const clang::VarDecl *, 8> copied_;
  llvm::SmallVector<const clang::VarDecl *> assigned_;
  llvm::SmallDenseMap<const clang::Stmt *, std::pair<std::size_t, std::size_t>> loops_;
};

/// The array in `array[i]`, if the expression is an array that has become a pointer. Else null.
const clang::Expr *decayed_array(const clang::Expr &pointer);

/// The parameter, if the expression is just the value of one that points to private memory.
const clang::VarDecl *private_pointer(const clang::Expr &pointer);

/// An argument without the conversions that only qualify what it points to.
const clang::Expr &unqualified_argument(const clang::Expr &argument);

/// The `x` of `&x`, or null.
const clang::Expr *addressed_place(const clang::Expr &pointer);

} // namespace kernelbind::frontend
