#include "onnx/loops/formula.hpp"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <cmath>
#include <limits>

namespace kernelbind::onnx {
namespace {

Expr literal_from(const Tensor &tensor, std::size_t index) {
  const std::int64_t bits = is_real(tensor.type) ? std::bit_cast<std::int64_t>(tensor.real(index))
                                                 : tensor.integer(index);
  return make_term(
      {.kind = Term::Kind::Literal, .type = computed_type(tensor.type), .numbers = {bits}});
}

Expr integer_literal(Element type, std::int64_t value) {
  return literal_from(Tensor::of(type, Shape{value}), 0);
}

const Function &function_named(std::string_view name) {
  if (const Function *function = find_function(name))
    return *function;
  throw std::logic_error(fmt::format("there is no function {}", name));
}

Expr binary(std::string_view function, const Operand &a, const Operand &b) {
  return call(function, {a.expr ? a.expr : literal(b.expr->type, a.number),
                         b.expr ? b.expr : literal(a.expr->type, b.number)});
}

Expr rebuilt(const Term &term, const std::vector<Expr> &operands) {
  switch (term.kind) {
  case Term::Kind::Sum: {
    Index sum = term.numbers.back();
    for (std::size_t part = 0; part < operands.size(); ++part)
      sum = sum + Index(operands[part]) * term.numbers[part];
    return sum;
  }
  case Term::Kind::Quotient:
    return Index(operands[0]) / term.numbers[0];
  case Term::Kind::Remainder:
    return Index(operands[0]) % term.numbers[0];
  case Term::Kind::Clamp:
    return clamped(operands[0], term.numbers[0] + 1);
  case Term::Kind::Load:
    return load(term.storage, Index(operands[0]));
  case Term::Kind::Cast:
    return cast(term.type, operands[0]);
  case Term::Kind::Reduce:
    return reduce(term.function->name, variables_in({operands.begin() + 1, operands.end()}),
                  operands[0]);
  default:
    return call(term.function->name, operands);
  }
}

} // namespace

Expr literal(Element type, double value) {
  return literal_from(Tensor::of(computed_type(type), std::vector{value}), 0);
}

std::optional<double> literal_value(const Expr &expr) {
  if (expr->kind != Term::Kind::Literal)
    return std::nullopt;
  const std::int64_t bits = expr->numbers[0];
  return is_real(expr->type)          ? std::bit_cast<double>(bits)
         : expr->type == Element::U64 ? static_cast<double>(static_cast<std::uint64_t>(bits))
                                      : static_cast<double>(bits);
}

Expr load(const StoragePtr &storage, const Index &place) {
  const Index safe = clamped(place, storage->count);
  if (storage->constant && safe->low == safe->high)
    return literal_from(*storage->constant, safe->low);
  return make_term({.kind = Term::Kind::Load,
                    .type = computed_type(storage->type),
                    .operands = {safe},
                    .storage = storage});
}

Expr cast(Element type, const Expr &value) {
  if (type == Element::F16)
    return call("round_to_half", {cast(Element::F32, value)});
  if (type == value->type)
    return value;
  if (const auto known = literal_value(value))
    return is_real(type) || is_real(value->type) ? literal(type, *known)
                                                 : integer_literal(type, value->numbers[0]);
  return make_term({.kind = Term::Kind::Cast, .type = type, .operands = {value}});
}

Expr call(std::string_view name, const std::vector<Expr> &operands) {
  const Function &function = function_named(name);
  const Element type = operands.front()->type;
  for (const Expr &operand : operands)
    if (operand->type != type)
      refuse("its inputs are {} and {}, and must be of one type", name_of(type),
             name_of(operand->type));
  if ((is_real(type) ? function.of_reals : function.of_integers).empty())
    refuse("it does not take {}", name_of(type));
  return make_term({.kind = Term::Kind::Apply,
                    .type = function.trait == Function::Trait::Condition ? Element::Bool : type,
                    .operands = operands,
                    .function = &function});
}

bool is_call(const Expr &expr, std::string_view function) {
  return expr->kind == Term::Kind::Apply && expr->function->name == function;
}

Expr reduce(std::string_view function, const Point &variables, const Expr &body) {
  Term term{.kind = Term::Kind::Reduce,
            .type = body->type,
            .operands = {body},
            .function = &function_named(function)};
  llvm::append_range(term.operands, variables_in({variables.begin(), variables.end()}));
  return term.operands.size() == 1 ? body : make_term(std::move(term));
}

Expr identity_of(std::string_view function, Element type) {
  if (function == "Add" || function == "Mul")
    return literal(type, function == "Mul");
  const bool is_largest = function == "Min";
  if (is_real(type))
    return literal(type, is_largest ? INFINITY : -INFINITY);
  if (integer_literal(type, -1)->numbers[0] > 0 || type == Element::U64)
    return integer_literal(type, is_largest ? -1 : 0);
  const std::int64_t largest = std::numeric_limits<std::int64_t>::max() >> (64 - 8 * size_of(type));
  return integer_literal(type, is_largest ? largest : -largest - 1);
}

Point reduced_variables(const Expr &reduction) {
  return variables_in({reduction->operands.begin() + 1, reduction->operands.end()});
}

std::int64_t length_of(const Expr &reduction) { return points_of(reduced_variables(reduction)); }

Expr where(const Expr &condition, const Expr &yes, const Expr &no) {
  if (const auto known = literal_value(condition); known && yes->type == no->type)
    return *known != 0 ? yes : no;
  return call("choose", {cast(yes->type, condition), yes, no});
}

Expr both(const Expr &a, const Expr &b) {
  return literal_value(a) == 1 ? b : literal_value(b) == 1 ? a : call("And", {a, b});
}

Expr within(const Expr &integer, std::int64_t extent) {
  const auto holds = [&](bool is_certain, std::string_view comparison, std::int64_t bound) {
    return integer->is_index() && is_certain
               ? literal(Element::Bool, 1)
               : call(comparison, {integer, integer_literal(integer->type, bound)});
  };
  return both(holds(integer->low >= 0, "GreaterOrEqual", 0),
              holds(integer->high < extent, "Less", extent));
}

Expr operator+(const Operand &a, const Operand &b) { return binary("Add", a, b); }
Expr operator-(const Operand &a, const Operand &b) { return binary("Sub", a, b); }
Expr operator*(const Operand &a, const Operand &b) { return binary("Mul", a, b); }
Expr operator/(const Operand &a, const Operand &b) { return binary("Div", a, b); }

Rewriter::Rewriter(const Substitution &values)
    : change_([](const Expr &expr) { return expr; }), done_(values.begin(), values.end()) {}

Expr Rewriter::operator()(const Expr &expr) {
  if (!expr)
    return expr;
  if (const auto known = done_.find(expr); known != done_.end())
    return known->second;
  std::vector<Expr> operands;
  for (const Expr &operand : expr->operands)
    operands.push_back((*this)(operand));
  Expr result = change_(operands == expr->operands ? expr : rebuilt(*expr, operands));
  return done_[expr] = std::move(result);
}

} // namespace kernelbind::onnx
