#include "printer/write/expression.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DerivedTypes.h>

#include <cmath>

namespace kernelbind::printer {
namespace {

using namespace llvm;

constexpr CType truth{CType::Bool, 8, 1};

Expression float_literal(const APFloat &number, CType type) {
  if (number.isNaN()) {
    const auto bits = static_cast<std::int64_t>(number.bitcastToAPInt().getZExtValue());
    return reinterpreted(integer(bits, {CType::Unsigned, type.bits}), type);
  }
  // The shortest digits that read back as the same number.
  std::string digits = number.isInfinity() ? (number.isNegative() ? "-INFINITY" : "INFINITY")
                       : type.bits == 64   ? fmt::format("{}", number.convertToDouble())
                                           : fmt::format("{}", number.convertToFloat());
  if (number.isFinite())
    digits += std::string(digits.find_first_of(".e") == std::string::npos ? ".0" : "") +
              (type.bits == 64 ? "" : "f");
  const CType written{CType::Float, number.isFinite() && type.bits == 64 ? 64u : 32u};
  return converted({digits, written, number.isNegative() ? Binding::Unary : Binding::Postfix},
                   type);
}

} // namespace

CType CType::of(const Type *type, bool is_signed) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  const unsigned count = vector ? vector->getNumElements() : 1;
  const unsigned lanes = count == 3 ? 3 : static_cast<unsigned>(PowerOf2Ceil(count));
  const unsigned bits = type->getScalarSizeInBits();
  if (type->isFPOrFPVectorTy())
    return {Float, bits, lanes};
  if (bits == 1)
    return {lanes == 1 ? Bool : Unsigned, 8, lanes};
  if (bits < 8 || !isPowerOf2_32(bits))
    return {Unsigned, bits < 32 ? 32u : 64u, lanes};
  return {is_signed ? Signed : Unsigned, bits, lanes};
}

std::optional<CType> CType::named(StringRef name) {
  for (const Kind kind : {Signed, Unsigned, Float})
    for (unsigned bits = kind == Float ? 16 : 8; bits <= 64; bits *= 2)
      if (StringRef rest = name; rest.consume_front(CType{kind, bits}.name()))
        if (unsigned lanes = 1; rest.empty() || (!rest.getAsInteger(10, lanes) &&
                                                 is_contained({2u, 3u, 4u, 8u, 16u}, lanes)))
          return CType{kind, bits, lanes};
  return std::nullopt;
}

std::string CType::name() const {
  static constexpr const char *integers[] = {"char", "short", "int", "long"};
  static constexpr const char *floats[] = {"", "half", "float", "double"};
  if (kind == Bool || kind == Event)
    return kind == Bool ? "bool" : "event_t";
  return (kind == Unsigned ? "u" : "") +
         std::string((kind == Float ? floats : integers)[Log2_32(bits / 8)]) +
         (lanes == 1 ? "" : std::to_string(lanes));
}

CType CType::with_sign(bool is_signed) const {
  return kind != Signed && kind != Unsigned ? *this
                                            : CType{is_signed ? Signed : Unsigned, bits, lanes};
}

std::string Expression::within(Binding loosest) const {
  return binding > loosest ? "(" + text + ")" : text;
}

bool Expression::is_simple() const {
  return number || !lanes.empty() ||
         all_of(text, [](char each) { return isAlnum(each) || each == '_' || each == '.'; });
}

Expression integer(std::int64_t number, CType type) {
  const auto bits = static_cast<std::uint64_t>(number) & maskTrailingOnes<std::uint64_t>(type.bits);
  const char *suffix = type.bits == 64 ? "L" : "";
  Expression result("", type);
  result.number =
      type.kind == CType::Signed ? SignExtend64(bits, type.bits) : static_cast<std::int64_t>(bits);
  result.is_natural = SignExtend64(bits, type.bits) >= 0;
  if (type.kind == CType::Bool)
    result.text = bits ? "true" : "false";
  else if (type.bits < 32)
    result.text = fmt::format("({}){}", type.name(), *result.number);
  else if (type.kind == CType::Unsigned)
    result.text =
        bits > 99999 ? fmt::format("{:#x}U{}", bits, suffix) : fmt::format("{}U{}", bits, suffix);
  else if (*result.number == minIntN(type.bits))
    result.text = fmt::format("({}{} - 1)", *result.number + 1, suffix);
  else
    result.text = fmt::format("{}{}", *result.number, suffix);
  if (result.text.front() == '-' || result.text.front() == '(')
    result.binding = Binding::Unary;
  return result;
}

Expression literal(const Constant &constant) {
  const Type *type = constant.getType();
  if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
    std::vector<Expression> lanes;
    for (unsigned i = 0; i < vector->getNumElements(); ++i)
      lanes.push_back(literal(*constant.getAggregateElement(i)));
    Expression result = vector_of(lanes, type);
    result.lanes = std::move(lanes);
    return result;
  }
  if (type->isFloatingPointTy()) {
    const auto *number = dyn_cast<ConstantFP>(&constant);
    return float_literal(number ? number->getValueAPF() : APFloat::getZero(type->getFltSemantics()),
                         CType::of(type));
  }
  const auto *number = dyn_cast<ConstantInt>(&constant);
  return integer(number ? static_cast<std::int64_t>(number->getZExtValue()) : 0, CType::of(type));
}

Expression infix(const Expression &a, StringRef operation, const Expression &b, Binding binding,
                 CType type) {
  // More parentheses than C needs, where compilers warn or readers stumble.
  const bool is_arithmetic = binding <= Binding::Sum;
  const Binding right = binding == Binding::Sum          ? Binding::Product
                        : binding == Binding::Comparison ? Binding::Sum
                        : binding == Binding::Logic      ? Binding::Comparison
                                                         : Binding::Unary;
  return {fmt::format("{} {} {}", a.within(is_arithmetic ? binding : right), operation.str(),
                      b.within(right)),
          type, binding};
}

Expression call_of(StringRef function, ArrayRef<Expression> arguments, CType type) {
  const auto texts =
      map_range(arguments, [](const Expression &each) -> StringRef { return each.text; });
  return {function.str() + "(" + join(texts, ", ") + ")", type};
}

Expression negated(const Expression &condition) {
  Expression result =
      condition.negation.empty()
          ? Expression("!" + condition.within(Binding::Postfix), truth, Binding::Unary)
          : Expression(condition.negation, truth, Binding::Comparison);
  if (condition.binding <= Binding::Comparison)
    result.negation =
        condition.within(condition.binding == Binding::Bits ? Binding::Sum : Binding::Comparison);
  return result;
}

Expression choice(const Expression &condition, const Expression &a, const Expression &b) {
  const CType type = a.number ? b.type : a.type;
  Expression result(fmt::format("{} ? {} : {}", condition.within(Binding::Comparison),
                                converted(a, type).within(Binding::Comparison),
                                converted(b, type).within(Binding::Comparison)),
                    type, Binding::Choice);
  if (type.bits < 32 && type.lanes == 1 && type.kind != CType::Bool && type.kind != CType::Float)
    result.type = {CType::Signed, 32};
  return converted(result, type);
}

Expression converted(const Expression &value, CType type) {
  if (value.type == type)
    return value;
  if (type.kind == CType::Bool)
    return infix(value, "!=", integer(0, {CType::Signed, 32}), Binding::Comparison, truth);
  if (value.number && type.kind != CType::Float)
    return integer(*value.number, type);
  if (type.lanes > 1)
    return value.type.with_sign(true) == type.with_sign(true)
               ? reinterpreted(value, type)
               : call_of("convert_" + type.name(), value, type);
  const bool are_integers = value.type.kind < CType::Float && type.kind < CType::Float;
  if (are_integers && value.uncast &&
      (type.bits <= value.type.bits ||
       (value.uncast->type.bits < value.type.bits && value.is_natural)))
    return converted(*value.uncast, type);
  Expression result("(" + type.name() + ")" + value.within(Binding::Unary), type, Binding::Unary);
  if (are_integers)
    result.uncast = std::make_shared<Expression>(value);
  if (are_integers && type.bits >= value.type.bits) {
    const bool is_wider = type.bits > value.type.bits;
    result.is_natural = value.is_natural || (is_wider && value.type.kind != CType::Signed);
    if (value.type.kind != CType::Bool &&
        (result.is_natural || (is_wider && type.kind == CType::Signed)))
      result.narrow = value.narrow.empty() ? value.text : value.narrow;
  }
  return result;
}

Expression reinterpreted(const Expression &value, CType type) {
  return value.type == type ? value : call_of("as_" + type.name(), value, type);
}

Expression lane_of(const Expression &vector, unsigned lane, const Type *type) {
  if (!vector.lanes.empty())
    return vector.lanes[lane];
  if (vector.type.lanes == 1)
    return vector;
  const Expression part(fmt::format("{}.s{:x}", vector.text, lane), vector.type.scalar());
  return type->getScalarSizeInBits() == 1 ? converted(part, truth) : part;
}

Expression vector_of(std::vector<Expression> lanes, const Type *type) {
  const CType whole = CType::of(type, lanes.front().type.kind != CType::Unsigned);
  const bool are_simple = all_of(lanes, [](const Expression &lane) { return lane.is_simple(); });
  std::vector<Expression> parts;
  for (unsigned i = 0; i < whole.lanes; ++i)
    parts.push_back(converted(i < lanes.size() ? lanes[i] : integer(0, {}), whole.scalar()));
  if (whole.lanes == 1)
    return parts.front();
  if (all_of(parts, [&](const Expression &part) { return part.text == parts.front().text; }))
    parts.resize(1);
  Expression result = call_of("(" + whole.name() + ")", parts, whole);
  result.binding = Binding::Unary;
  if (are_simple)
    result.lanes = std::move(lanes);
  return result;
}

bool is_native(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  const CType kept = CType::of(type);
  return kept.bits == type->getScalarSizeInBits() &&
         (!vector || (kept.lanes > 1 && kept.lanes == vector->getNumElements()));
}

} // namespace kernelbind::printer
