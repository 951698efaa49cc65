// Which memory each pointer of a function came from. Each pointer variable has a variable of bounds
// beside it, which edits keep up to date, so no analysis of the flow of control is needed.
#pragma once

#include "frontend/instrument/writer.hpp"

namespace kernelbind::frontend::instrument {

class Origins {
public:
  /// `key` names the function's body in the plan.
  Origins(const Writer &writer, std::string key)
      : writer_(writer), key_(std::move(key)), body_(writer.plan.bodies[key_]) {}

  /// Returns the bounds of a pointer variable that comes into scope.
  std::string declare(const clang::VarDecl *pointer);
  std::size_t enter_scope() const { return visible_.size(); }
  void leave_scope(std::size_t entered) { visible_.resize(entered); }

  /// The bounds of the variable that `lvalue` names, or empty if it is no pointer that is followed.
  std::string of_variable(const clang::Expr *lvalue) const;

  /// Bounds to read once `pointer` has been evaluated. `user` is the token that needs them.
  std::string of(const clang::Expr *pointer, clang::SourceLocation user);

  /// Makes `bounds` those of `pointer` when that is evaluated.
  void follow(const std::string &bounds, const clang::Expr *pointer, clang::SourceLocation user);

  /// Bounds that belong to an expression, such as a call.
  std::string temporary(const clang::Expr *expression);

private:
  std::string of_object(const clang::Expr *lvalue, clang::SourceLocation user);
  std::string of_choice(const clang::ConditionalOperator *choice, clang::SourceLocation user);
  std::string of_pointer_variable(const clang::Expr *lvalue, clang::SourceLocation user) const;
  void set(const std::string &bounds, const clang::Expr *pointer, const std::string &origin) const;

  const Writer &writer_;
  std::string key_;
  Body &body_;
  std::vector<const clang::VarDecl *> visible_;
  std::map<const clang::Decl *, std::string> variables_;
};

/// The array that `pointer` is the decayed form of, or null.
const clang::Expr *decayed_array(const clang::Expr *pointer);

} // namespace kernelbind::frontend::instrument
