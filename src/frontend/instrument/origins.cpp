#include "frontend/instrument/origins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelbind::frontend::instrument {

using clang::Expr;
using clang::SourceLocation;
using llvm::dyn_cast;

const Expr *decayed_array(const Expr *pointer) {
  const auto *cast = dyn_cast<clang::ImplicitCastExpr>(pointer->IgnoreParens());
  return cast && cast->getCastKind() == clang::CK_ArrayToPointerDecay ? cast->getSubExpr()
                                                                      : nullptr;
}

std::string Origins::declare(const clang::VarDecl *pointer) {
  // By name, so that the declarations in two branches of an #if share their bounds.
  const auto hidden = llvm::count_if(visible_, [&](const clang::VarDecl *other) {
    return other->getDeclName() == pointer->getDeclName();
  });
  visible_.push_back(pointer);
  const std::string name = pointer->getNameAsString();
  const std::string bounds = writer_.plan.variable(fmt::format("{} {} {}", key_, name, hidden));
  body_.variables.emplace(bounds, name);
  return variables_[pointer] = bounds;
}

std::string Origins::temporary(const Expr *expression) {
  const auto places = writer_.place({before(expression), after(expression)});
  const std::string bounds =
      writer_.plan.variable(places.empty() ? key_
                                           : fmt::format("{} {} {}", key_, places.back().expansion,
                                                         places.back().offsets));
  if (places.empty())
    writer_.plan.lost.insert(bounds);
  body_.variables.emplace(bounds, "");
  return bounds;
}

std::string Origins::of_variable(const Expr *lvalue) const {
  const auto *name = dyn_cast<clang::DeclRefExpr>(lvalue->IgnoreParens());
  const auto found = variables_.find(name ? name->getDecl() : nullptr);
  return found == variables_.end() ? "" : found->second;
}

std::string Origins::of_pointer_variable(const Expr *lvalue, SourceLocation user) const {
  const std::string bounds = of_variable(lvalue);
  return bounds.empty() || writer_.placer.may_differ(lvalue->IgnoreParens()->getBeginLoc(), user)
             ? unknown_bounds
             : bounds;
}

std::string Origins::of(const Expr *pointer, SourceLocation user) {
  pointer = pointer->IgnoreParens();
  if (const auto *cast = dyn_cast<clang::CastExpr>(pointer)) {
    const Expr *operand = cast->getSubExpr();
    if (cast->getCastKind() == clang::CK_LValueToRValue)
      return of_pointer_variable(operand, user);
    if (cast->getCastKind() == clang::CK_ArrayToPointerDecay)
      return of_object(operand, user);
    if (cast->getCastKind() == clang::CK_NullToPointer)
      return writer_.placer.may_differ(operand->getBeginLoc(), user) ? unknown_bounds : no_bounds;
    return operand->getType()->isPointerType() ? of(operand, user) : unknown_bounds;
  }
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(pointer))
    return unary->getOpcode() == clang::UO_AddrOf ? of_object(unary->getSubExpr(), user)
                                                  : of_pointer_variable(unary->getSubExpr(), user);
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(pointer)) {
    if (binary->isCompoundAssignmentOp())
      return of_pointer_variable(binary->getLHS(), user);
    const bool is_left = binary->isAdditiveOp() && binary->getLHS()->getType()->isPointerType();
    return of(is_left ? binary->getLHS() : binary->getRHS(), user);
  }
  if (const auto *choice = dyn_cast<clang::ConditionalOperator>(pointer))
    return of_choice(choice, user);
  if (const auto *call = dyn_cast<clang::CallExpr>(pointer); call && call->getDirectCallee()) {
    if (const clang::FunctionDecl *helper = helper_of(call))
      return writer_.placer.may_differ(call->getRParenLoc(), user) ||
                     writer_.plan.varying_helpers.contains(helper->getNameAsString())
                 ? unknown_bounds
                 : temporary(call);
    if (call->getDirectCallee()->getBuiltinID() && call->getNumArgs() == 1 &&
        call->getDirectCallee()->getName().contains("to_"))
      return of(call->getArg(0), user);
  }
  return unknown_bounds;
}

std::string Origins::of_choice(const clang::ConditionalOperator *choice, SourceLocation user) {
  const std::string first = of(choice->getTrueExpr(), user);
  const std::string second = of(choice->getFalseExpr(), user);
  if (first == second)
    return first;
  if (writer_.placer.may_differ(choice->getQuestionLoc(), user))
    return unknown_bounds;
  const std::string bounds = temporary(choice);
  set(bounds, choice->getTrueExpr(), first);
  set(bounds, choice->getFalseExpr(), second);
  return bounds;
}

std::string Origins::of_object(const Expr *lvalue, SourceLocation user) {
  lvalue = lvalue->IgnoreParens();
  if (const auto *member = dyn_cast<clang::MemberExpr>(lvalue))
    return member->isArrow() ? of(member->getBase(), user) : of_object(member->getBase(), user);
  if (const auto *subscript = dyn_cast<clang::ArraySubscriptExpr>(lvalue))
    return of(subscript->getBase(), user);
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(lvalue))
    return of(unary->getSubExpr(), user);
  const auto *name = dyn_cast<clang::DeclRefExpr>(lvalue);
  if (!name || !llvm::isa<clang::VarDecl>(name->getDecl()) || name->getType()->isIncompleteType() ||
      writer_.placer.may_differ(name->getLocation(), user))
    return unknown_bounds;
  std::string part;
  for (const clang::Type *type = name->getType().getTypePtr(); type->isArrayType();
       type = type->getAsArrayTypeUnsafe()->getElementType().getTypePtr())
    part += "[0]";
  const std::string bounds = temporary(name);
  writer_.add(
      {.kind = Edit::Object, .target = bounds},
      {before(name, "KB_OBJECT(("),
       after(name, fmt::format("), {}, {}, {})", bounds,
                               writer_.plan.label(name->getDecl()->getNameAsString()), part))});
  return bounds;
}

void Origins::follow(const std::string &bounds, const Expr *pointer, SourceLocation user) {
  if (writer_.placer.may_differ(user))
    writer_.plan.lost.insert(bounds);
  if (const std::string origin = of(pointer, user); origin != bounds)
    set(bounds, pointer, origin);
  else // Another configuration may see another pointer here.
    writer_.plan.edits.forbid(Edit::Follow, writer_.place({before(pointer), after(pointer)}));
}

void Origins::set(const std::string &bounds, const Expr *pointer, const std::string &origin) const {
  // A null constant would be none with anything around it, and no bounds hold a null pointer.
  if (origin == no_bounds || pointer->IgnoreParenCasts()->getType()->isIntegerType()) {
    if (origin != no_bounds)
      writer_.plan.lost.insert(bounds);
    return;
  }
  // Not in a statement expression, which would end the life of a compound literal.
  if (origin == unknown_bounds)
    return writer_.add({.kind = Edit::Follow, .bounds = {origin}, .target = bounds},
                       {before(pointer, "(" + bounds + " = @, "), after(pointer, ")")});
  writer_.add({.kind = Edit::Follow, .bounds = {origin}, .target = bounds},
              {before(pointer, "KB_FOLLOW(("), after(pointer, fmt::format("), {}, @)", bounds))});
}

} // namespace kernelbind::frontend::instrument
