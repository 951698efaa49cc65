#include "printer/write/expression.hpp"

#include <llvm/IR/Operator.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

constexpr CType boolean{CType::Bool, 8, 1};

bool has_native_width(const Type *type) { return is_native(type->getScalarType()); }

/// What C computes in: a scalar is never narrower than an int.
CType promoted(CType type, bool is_signed) {
  return {is_signed ? CType::Signed : CType::Unsigned,
          type.lanes == 1 ? std::max(type.bits, 32u) : type.bits, type.lanes};
}

Expression operand(const Expression &value, const Type *type, bool is_signed) {
  const Expression read = with_sign(value, type, is_signed);
  return converted(read, promoted(read.type, is_signed));
}

/// Cuts a result to the width of LLVM's type.
Expression fitted(const Expression &value, const Type *type) {
  CType kept = CType::of(type, value.type.kind != CType::Unsigned);
  kept.lanes = value.type.lanes;
  if (has_native_width(type))
    return converted(value, kept);
  const unsigned bits = type->getScalarSizeInBits();
  const CType wide{CType::Unsigned, std::max(kept.bits, 32u)};
  const Expression masked =
      infix(converted(value, wide), "&",
            integer(static_cast<std::int64_t>(maskTrailingOnes<std::uint64_t>(bits)), wide),
            Binding::Bits, wide);
  return bits == 1 ? converted(masked, boolean) : masked;
}

/// For operations that give the same bits either way.
bool prefers_sign(const Expression &a, const Expression &b, const Type *type) {
  return has_native_width(type) && (a.number ? b : a).type.kind == CType::Signed;
}

std::pair<const char *, Binding> spelling(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add:
  case Instruction::FAdd:
    return {"+", Binding::Sum};
  case Instruction::Sub:
  case Instruction::FSub:
    return {"-", Binding::Sum};
  case Instruction::Mul:
  case Instruction::FMul:
    return {"*", Binding::Product};
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::FDiv:
    return {"/", Binding::Product};
  case Instruction::SRem:
  case Instruction::URem:
    return {"%", Binding::Product};
  case Instruction::Shl:
    return {"<<", Binding::Bits};
  case Instruction::LShr:
  case Instruction::AShr:
    return {">>", Binding::Bits};
  case Instruction::And:
    return {"&", Binding::Bits};
  case Instruction::Or:
    return {"|", Binding::Bits};
  default:
    return {"^", Binding::Bits};
  }
}

Expression float_comparison(CmpInst::Predicate predicate, const Expression &a,
                            const Expression &b) {
  const auto test = [&](const char *operation) {
    return infix(a, operation, b, Binding::Comparison, boolean);
  };
  switch (predicate) {
  case CmpInst::FCMP_FALSE:
    return integer(0, boolean);
  case CmpInst::FCMP_OEQ: {
    Expression equal = test("==");
    equal.negation = test("!=").text;
    return equal;
  }
  case CmpInst::FCMP_OGT:
    return test(">");
  case CmpInst::FCMP_OGE:
    return test(">=");
  case CmpInst::FCMP_OLT:
    return test("<");
  case CmpInst::FCMP_OLE:
    return test("<=");
  case CmpInst::FCMP_ONE:
    return call_of("islessgreater", {a, b}, boolean);
  case CmpInst::FCMP_ORD:
    return call_of("isordered", {a, b}, boolean);
  default:
    // Each comparison that holds for a NaN is the negation of one that does not.
    return negated(float_comparison(CmpInst::getInversePredicate(predicate), a, b));
  }
}

const char *spelling(CmpInst::Predicate predicate) {
  static constexpr const char *spellings[] = {"==", "!=", ">",  ">=", "<",
                                              "<=", ">",  ">=", "<",  "<="};
  return spellings[predicate - CmpInst::FIRST_ICMP_PREDICATE];
}

} // namespace

Expression with_sign(const Expression &value, const Type *type, bool is_signed) {
  if (has_native_width(type))
    return converted(value, value.type.with_sign(is_signed));
  const CType wide = promoted(value.type, false), signed_wide = wide.with_sign(true);
  if (!is_signed)
    return converted(value, wide);
  const Expression spare = integer(wide.bits - type->getScalarSizeInBits(), {CType::Signed, 32});
  const Expression raised = infix(converted(value, wide), "<<", spare, Binding::Bits, wide);
  return infix(converted(raised, signed_wide), ">>", spare, Binding::Bits, signed_wide);
}

Expression arithmetic(const BinaryOperator &operation, const Expression &a, const Expression &b) {
  const Type *type = operation.getType();
  const unsigned opcode = operation.getOpcode();
  auto [symbol, binding] = spelling(opcode);
  if (type->isFPOrFPVectorTy())
    return opcode == Instruction::FRem ? call_of("fmod", {a, b}, a.type)
                                       : infix(a, symbol, b, binding, a.type);
  if (type->getScalarSizeInBits() == 1 && operation.isBitwiseLogicOp()) {
    if (opcode != Instruction::Xor)
      return infix(a, opcode == Instruction::And ? "&&" : "||", b, Binding::Logic, boolean);
    return b.number == 1 ? negated(a) : infix(a, "!=", b, Binding::Comparison, boolean);
  }
  // Only unsigned arithmetic wraps in C.
  bool is_signed =
      opcode == Instruction::SDiv || opcode == Instruction::SRem || opcode == Instruction::AShr;
  if (operation.isBitwiseLogicOp())
    is_signed = prefers_sign(a, b, type);
  else if (isa<OverflowingBinaryOperator>(operation) && opcode != Instruction::Shl)
    is_signed = operation.hasNoSignedWrap() && has_native_width(type);
  const Expression left = operand(a, type, is_signed);
  Expression right =
      operand(b, type, is_signed && (!operation.isShift() || has_native_width(type)));
  if (const std::int64_t number = SignExtend64(right.number.value_or(0), right.type.bits);
      opcode == Instruction::Add && number < 0 && number != minIntN(right.type.bits)) {
    right = integer(-number, right.type);
    symbol = "-";
  }
  return fitted(infix(left, symbol, right, binding, left.type), type);
}

Expression comparison(CmpInst::Predicate predicate, const Type *type, const Expression &a,
                      const Expression &b) {
  if (CmpInst::isFPPredicate(predicate))
    return float_comparison(predicate, a, b);
  const bool is_signed =
      CmpInst::isEquality(predicate) ? prefers_sign(a, b, type) : CmpInst::isSigned(predicate);
  const Expression left = with_sign(a, type, is_signed), right = with_sign(b, type, is_signed);
  Expression result = infix(left, spelling(predicate), right, Binding::Comparison, boolean);
  result.negation = infix(left, spelling(CmpInst::getInversePredicate(predicate)), right,
                          Binding::Comparison, boolean)
                        .text;
  return result;
}

Expression conversion(Instruction::CastOps operation, const Expression &value, const Type *from,
                      const Type *to) {
  const auto target = [&](bool is_signed) {
    CType type = CType::of(to->getScalarType(), is_signed);
    type.lanes = value.type.lanes;
    return type;
  };
  switch (operation) {
  case Instruction::Trunc:
    return fitted(has_native_width(to) ? converted(value, target(true)) : value, to);
  case Instruction::ZExt:
  case Instruction::UIToFP: {
    const Expression source =
        value.type.kind == CType::Bool ? value : with_sign(value, from, false);
    return converted(source, target(source.type.bits < 32));
  }
  case Instruction::SExt:
    return fitted(converted(with_sign(value, from, true), target(true)), to);
  case Instruction::SIToFP:
    return converted(with_sign(value, from, true), target(true));
  case Instruction::FPToSI:
  case Instruction::FPToUI: {
    const bool is_signed = operation == Instruction::FPToSI;
    return fitted(converted(value, has_native_width(to) ? target(is_signed)
                                                        : promoted(target(false), is_signed)),
                  to);
  }
  default:
    return converted(value, target(true));
  }
}

} // namespace kernelbind::printer
