// Literals, conversions, initialisers and conditions.
#include "frontend/bounds/evaluator.hpp"

#include <clang/AST/ASTContext.h>

namespace kernelbind::frontend {

Evaluator::Value Evaluator::unknowns(clang::QualType type, Obstacle obstacle) {
  const std::size_t count = layouts_.parts(type).size();
  return count == 0 ? Value() : Value(count, terms_.unknown(obstacle));
}

Evaluator::Value Evaluator::value(const clang::Expr &expression) {
  const clang::Expr &bare = *expression.IgnoreParens();
  const bool is_part =
      llvm::isa<clang::MemberExpr, clang::ExtVectorElementExpr, clang::ArraySubscriptExpr>(bare);
  Value result;
  if (++steps_; is_stopped())
    return unknowns(bare.getType(), Obstacle::Size);
  if (bare.isGLValue())
    place(bare); // Its value is not asked for, as in `(void)*p`.
  else
    result = is_part ? load(place(bare), bare) : compute(bare);
  if (result.size() != layouts_.parts(bare.getType()).size())
    return unknowns(bare.getType(), Obstacle::Construct);
  return result;
}

Evaluator::Value Evaluator::compute(const clang::Expr &expression) {
  using clang::Stmt;
  const clang::QualType type = expression.getType();
  switch (expression.getStmtClass()) {
  case Stmt::ImplicitCastExprClass:
  case Stmt::CStyleCastExprClass:
    return cast(llvm::cast<clang::CastExpr>(expression));
  case Stmt::UnaryOperatorClass:
    return unary(llvm::cast<clang::UnaryOperator>(expression));
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    return binary(llvm::cast<clang::BinaryOperator>(expression));
  case Stmt::ConditionalOperatorClass:
    return conditional(llvm::cast<clang::ConditionalOperator>(expression));
  case Stmt::CallExprClass:
    return call(llvm::cast<clang::CallExpr>(expression));
  case Stmt::InitListExprClass:
    return initialiser(llvm::cast<clang::InitListExpr>(expression));
  case Stmt::CompoundLiteralExprClass:
    return value(*llvm::cast<clang::CompoundLiteralExpr>(expression).getInitializer());
  case Stmt::ConstantExprClass:
  case Stmt::ExprWithCleanupsClass:
    return value(*llvm::cast<clang::FullExpr>(expression).getSubExpr());
  case Stmt::ImplicitValueInitExprClass:
    return Value(layouts_.parts(type).size(), Terms::no);
  case Stmt::AsTypeExprClass:
  case Stmt::ConvertVectorExprClass: {
    const auto &source = *llvm::cast<clang::Expr>(*expression.child_begin());
    const Value bits = value(source);
    const auto from = layouts_.parts(source.getType()), to = layouts_.parts(type);
    if (from.size() == to.size() && !to.empty() && from[0].type.bits == to[0].type.bits)
      return converted(bits, source.getType(), type);
    return unknowns(type, Obstacle::FloatingPoint);
  }
  case Stmt::StmtExprClass: {
    const clang::CompoundStmt &block = *llvm::cast<clang::StmtExpr>(expression).getSubStmt();
    Value result;
    scoped([&] {
      for (const Stmt *statement : block.body())
        if (statement == block.body_back() && llvm::isa<clang::Expr>(statement))
          result = value(*llvm::cast<clang::Expr>(statement));
        else
          execute(statement);
    });
    return result;
  }
  case Stmt::IntegerLiteralClass:
  case Stmt::CharacterLiteralClass:
  case Stmt::CXXBoolLiteralExprClass:
  case Stmt::DeclRefExprClass:
  case Stmt::UnaryExprOrTypeTraitExprClass:
  case Stmt::OffsetOfExprClass:
    if (clang::Expr::EvalResult result; layouts_.parts(type).size() == 1 && type->isIntegerType() &&
                                        expression.EvaluateAsInt(result, parsed_.context))
      return {terms_.constant(result.Val.getInt().extOrTrunc(64).getSExtValue())};
    [[fallthrough]];
  default:
    return unknowns(type, Obstacle::Construct);
  }
}

TermId Evaluator::integer(const clang::Expr &expression) {
  const Value result = value(expression);
  return result.size() == 1 ? result[0] : terms_.unknown(Obstacle::Construct);
}

TermId Evaluator::truth(const Value &value, clang::QualType type) {
  if (value.empty() || type->isVectorType())
    return terms_.unknown(type->hasFloatingRepresentation() ? Obstacle::FloatingPoint
                                                            : Obstacle::Construct);
  if (!type->isPointerType())
    return terms_.truth(value[0]);
  // A null pointer that has been moved may or may not count as null.
  const TermId is_moved = terms_.both(terms_.truth(value[1]), terms_.unknown(Obstacle::Pointer));
  return terms_.either(terms_.truth(value[0]), is_moved);
}

TermId Evaluator::condition(const clang::Expr &expression) {
  return truth(value(expression), expression.getType());
}

/// Between numbers, or vectors of them, lane by lane.
Evaluator::Value Evaluator::converted(Value value, clang::QualType from, clang::QualType to) {
  const llvm::ArrayRef<Part> parts = layouts_.parts(to);
  if (to->isBooleanType())
    return {truth(value, from)};
  if (from->isPointerType() || to->isPointerType())
    return from->isPointerType() && to->isPointerType() ? value : unknowns(to, Obstacle::Pointer);
  if (value.size() == 1)
    value.resize(parts.size(), TermId{value[0]});
  if (value.size() != parts.size())
    return unknowns(to, Obstacle::FloatingPoint);
  for (std::size_t i = 0; i < parts.size(); ++i)
    value[i] = terms_.convert({parts[i].type.bits, parts[i].type.is_signed, true}, value[i]);
  return value;
}

Evaluator::Value Evaluator::cast(const clang::CastExpr &expression) {
  const clang::Expr &operand = *expression.getSubExpr();
  const clang::QualType from = operand.getType(), to = expression.getType();
  switch (expression.getCastKind()) {
  case clang::CK_LValueToRValue:
    return load(place(operand), operand);
  case clang::CK_ArrayToPointerDecay:
    return address_of(place(operand));
  case clang::CK_NullToPointer:
    return {Terms::no, Terms::no};
  case clang::CK_NoOp:
    return value(operand);
  case clang::CK_BitCast:
  case clang::CK_AddressSpaceConversion:
    if (const Value result = value(operand); from->isPointerType() && to->isPointerType())
      return result;
    return unknowns(to, Obstacle::Construct);
  case clang::CK_VectorSplat:
    // Here true becomes all ones.
    if (const Value result = value(operand); !from->isBooleanType())
      return converted(result, from, to);
    return unknowns(to, Obstacle::Construct);
  case clang::CK_IntegralCast:
  case clang::CK_IntegralToBoolean:
  case clang::CK_PointerToBoolean:
  case clang::CK_PointerToIntegral:
  case clang::CK_IntegralToPointer:
  case clang::CK_FloatingToIntegral:
  case clang::CK_FloatingToBoolean:
    return converted(value(operand), from, to);
  default:
    value(operand);
    return unknowns(to, Obstacle::Construct);
  }
}

Evaluator::Value Evaluator::initialiser(const clang::InitListExpr &list) {
  Value result;
  for (const clang::Expr *each : list.inits())
    if (each)
      result.append(value(*each));
  const std::size_t count = layouts_.parts(list.getType()).size();
  // A struct's list has every member, but an array's may end early.
  if (list.getType()->isArrayType() && !list.isStringLiteralInit() && result.size() < count &&
      !llvm::is_contained(list.inits(), nullptr))
    result.resize(count, Terms::no);
  return result.size() == count ? result : unknowns(list.getType(), Obstacle::Construct);
}

Evaluator::Value Evaluator::selected(TermId condition, Value first, const Value &second) {
  first.resize(std::min(first.size(), second.size()));
  steps_ += first.size() / 16;
  for (std::size_t i = 0; i < first.size(); ++i)
    if (first[i] != second[i])
      first[i] = terms_.select(condition, first[i], second[i]);
  return first;
}

Evaluator::Value Evaluator::conditional(const clang::ConditionalOperator &expression) {
  const TermId chosen = condition(*expression.getCond());
  Value first = unknowns(expression.getType(), Obstacle::Construct), second = first;
  branch(
      chosen, [&] { first = value(*expression.getTrueExpr()); },
      [&] { second = value(*expression.getFalseExpr()); });
  // With a vector as the condition both sides run, in an order that is not known.
  if (expression.getCond()->getType()->isVectorType() &&
      expression.HasSideEffects(parsed_.context, false))
    std::ranges::fill(slots_, terms_.unknown(Obstacle::Construct));
  return selected(chosen, first, second);
}

} // namespace kernelbind::frontend
