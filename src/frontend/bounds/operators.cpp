// Unary and binary operators, on integers, their vectors and pointers.
#include "frontend/bounds/evaluator.hpp"

#include <clang/AST/ASTContext.h>

namespace kernelbind::frontend {

TermId Evaluator::ordered(bounds::Type type, TermId term) {
  return type.bits == 64 && !type.is_signed ? terms_.convert(bounds::non_negative, term) : term;
}

TermId Evaluator::operate(clang::BinaryOperatorKind kind, bounds::Type type, TermId a, TermId b) {
  if (kind == clang::BO_Shl || kind == clang::BO_Shr) {
    // OpenCL C uses only the low bits of the count.
    const TermId count = terms_.make(Op::bit_and, bounds::wide, b, terms_.constant(type.bits - 1));
    if (kind == clang::BO_Shr)
      return terms_.make(Op::shift_right, type, ordered(type, a), count);
    return terms_.make(Op::multiply, type, a,
                       terms_.make(Op::power, bounds::wide, terms_.constant(2), count));
  }
  if (kind == clang::BO_Div || kind == clang::BO_Rem ||
      clang::BinaryOperator::isRelationalOp(kind)) {
    a = ordered(type, a);
    b = ordered(type, b);
  }
  switch (kind) {
  case clang::BO_Add:
    return terms_.make(Op::add, type, a, b);
  case clang::BO_Sub:
    return terms_.make(Op::subtract, type, a, b);
  case clang::BO_Mul:
    return terms_.make(Op::multiply, type, a, b);
  case clang::BO_Div:
    return terms_.make(Op::divide, type, a, b);
  case clang::BO_Rem:
    return terms_.make(Op::remainder, type, a, b);
  case clang::BO_And:
  case clang::BO_Or:
    if (terms_[a].type == bounds::boolean && terms_[b].type == bounds::boolean)
      return kind == clang::BO_And ? terms_.both(a, b) : terms_.either(a, b);
    return terms_.make(kind == clang::BO_And ? Op::bit_and : Op::bit_or, type, a, b);
  case clang::BO_Xor:
    return terms_.make(Op::bit_xor, type, a, b);
  case clang::BO_LT:
    return terms_.less(a, b);
  case clang::BO_GT:
    return terms_.less(b, a);
  case clang::BO_LE:
    return terms_.negation(terms_.less(b, a));
  case clang::BO_GE:
    return terms_.negation(terms_.less(a, b));
  case clang::BO_EQ:
    return terms_.equal(a, b);
  case clang::BO_NE:
    return terms_.negation(terms_.equal(a, b));
  case clang::BO_LAnd:
    return terms_.both(terms_.truth(a), terms_.truth(b));
  case clang::BO_LOr:
    return terms_.either(terms_.truth(a), terms_.truth(b));
  default:
    return terms_.unknown(Obstacle::Construct);
  }
}

/// `type` is that of `a`.
Evaluator::Value Evaluator::arithmetic(clang::BinaryOperatorKind kind, clang::QualType type,
                                       const Value &a, const Value &b) {
  const llvm::ArrayRef<Part> parts = layouts_.parts(type);
  if (a.size() != parts.size() || (b.size() != a.size() && b.size() != 1))
    return unknowns(type, Obstacle::FloatingPoint);
  Value result;
  for (std::size_t i = 0; i < parts.size(); ++i)
    result.push_back(operate(kind, parts[i].type, a[i], b[b.size() == 1 ? 0 : i]));
  return result;
}

Evaluator::Value Evaluator::advanced(Value pointer, TermId count, std::int64_t bytes) {
  pointer[1] = terms_.add(pointer[1], terms_.multiply(count, terms_.constant(bytes)));
  return pointer;
}

/// Two parameters may be given one buffer, so pointers into different ones cannot be compared.
TermId Evaluator::compare_pointers(clang::BinaryOperatorKind kind, const Value &a, const Value &b) {
  const TermId offsets = operate(kind, bounds::wide, a[1], b[1]);
  return terms_.select(terms_.equal(a[0], b[0]), offsets, terms_.unknown(Obstacle::Pointer));
}

Evaluator::Value Evaluator::unary(const clang::UnaryOperator &expression) {
  const clang::Expr &operand = *expression.getSubExpr();
  const clang::QualType type = expression.getType();
  if (expression.isIncrementDecrementOp()) {
    const Place target = place(operand);
    const Value before = load(target, operand);
    const TermId step = terms_.constant(expression.isIncrementOp() ? 1 : -1);
    const Value after = type->isPointerType()
                            ? advanced(before, step, layouts_.bytes(type->getPointeeType()))
                        : type->isBooleanType() ? Value{terms_.truth(terms_.add(before[0], step))}
                                                : arithmetic(clang::BO_Add, type, before, {step});
    store(target, operand, after);
    return expression.isPrefix() ? after : before;
  }
  const std::size_t lanes = layouts_.parts(type).size();
  switch (expression.getOpcode()) {
  case clang::UO_AddrOf:
    return address_of(place(operand));
  case clang::UO_Plus:
    return value(operand);
  case clang::UO_Minus:
    return arithmetic(clang::BO_Sub, type, Value(lanes, Terms::no), value(operand));
  case clang::UO_Not:
    return arithmetic(clang::BO_Sub, type, Value(lanes, terms_.constant(-1)), value(operand));
  case clang::UO_LNot:
    return Value(lanes, terms_.negation(condition(operand)));
  default:
    value(operand);
    return unknowns(type, Obstacle::Construct);
  }
}

Evaluator::Value Evaluator::assign(const clang::BinaryOperator &expression) {
  const clang::Expr &left = *expression.getLHS();
  const clang::QualType type = left.getType();
  Value result = value(*expression.getRHS());
  const Place target = place(left);
  if (const auto *compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&expression)) {
    const auto kind = clang::BinaryOperator::getOpForCompoundAssignment(compound->getOpcode());
    const clang::QualType common = compound->getComputationLHSType();
    const Value before = load(target, left);
    if (type->isPointerType()) {
      const std::int64_t bytes = layouts_.bytes(type->getPointeeType());
      result = advanced(before, result.empty() ? terms_.unknown(Obstacle::Construct) : result[0],
                        kind == clang::BO_Add ? bytes : -bytes);
    } else {
      result = converted(arithmetic(kind, common, converted(before, type, common), result), common,
                         type);
    }
  }
  store(target, left, result);
  return result;
}

Evaluator::Value Evaluator::binary(const clang::BinaryOperator &expression) {
  const clang::Expr &left = *expression.getLHS(), &right = *expression.getRHS();
  const clang::BinaryOperatorKind kind = expression.getOpcode();
  const clang::QualType type = expression.getType();
  if (expression.isAssignmentOp())
    return assign(expression);
  if (expression.isLogicalOp() && !type->isVectorType()) {
    const TermId first = condition(left);
    TermId second = terms_.unknown(Obstacle::Construct);
    branch(kind == clang::BO_LAnd ? first : terms_.negation(first),
           [&] { second = condition(right); });
    return {kind == clang::BO_LAnd ? terms_.both(first, second) : terms_.either(first, second)};
  }
  const Value a = value(left), b = value(right);
  if (kind == clang::BO_Comma)
    return b;
  if (a.empty() || b.empty())
    return unknowns(type, left.getType()->hasFloatingRepresentation() ? Obstacle::FloatingPoint
                                                                      : Obstacle::Construct);
  if (type->isVectorType() && (expression.isComparisonOp() || expression.isLogicalOp())) {
    // A lane that is true has all bits set.
    Value lanes = arithmetic(kind, left.getType(), a, b);
    for (TermId &lane : lanes)
      lane = terms_.subtract(Terms::no, lane);
    return lanes;
  }
  const bool is_left_pointer = left.getType()->isPointerType();
  if (type->isPointerType()) {
    const std::int64_t bytes = layouts_.bytes(type->getPointeeType());
    return advanced(is_left_pointer ? a : b, (is_left_pointer ? b : a)[0],
                    kind == clang::BO_Add ? bytes : -bytes);
  }
  if (!is_left_pointer && !right.getType()->isPointerType())
    return arithmetic(kind, left.getType(), a, b);
  if (a.size() != b.size())
    return unknowns(type, Obstacle::Pointer);
  if (const Value null{Terms::no, Terms::no};
      expression.isEqualityOp() && (a == null || b == null)) {
    const TermId differ = truth(a == null ? b : a, left.getType());
    return {kind == clang::BO_NE ? differ : terms_.negation(differ)};
  }
  const TermId result = compare_pointers(kind, a, b);
  if (kind != clang::BO_Sub)
    return {result};
  return {terms_.make(Op::divide, bounds::wide, result,
                      terms_.constant(layouts_.bytes(left.getType()->getPointeeType())))};
}

} // namespace kernelbind::frontend
