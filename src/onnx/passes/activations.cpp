#include "onnx/passes/activations.hpp"

#include "onnx/loops/composites.hpp"

#include <algorithm>
#include <cmath>

namespace kernelbind::onnx {
namespace {

/// Brings sums and products to one form, so that their order and grouping do not matter. What is
/// neither, such as erf(x / 2), is a symbol.
class Polynomials {
public:
  /// The coefficient of each sorted product of symbols.
  using Polynomial = std::map<std::vector<std::size_t>, double>;

  explicit Polynomials(double tolerance) : tolerance_(tolerance) {}

  const Polynomial &of(const Expr &expr) {
    if (const auto found = known_.find(expr); found != known_.end())
      return found->second;
    Polynomial made = expanded(expr);
    return known_[expr] = std::move(made);
  }

  bool are_equal(const Polynomial &a, const Polynomial &b) const {
    return std::ranges::equal(a, b, [&](const auto &one, const auto &other) {
      return one.first == other.first &&
             std::abs(one.second - other.second) <=
                 tolerance_ * std::min(std::abs(one.second), std::abs(other.second));
    });
  }

private:
  struct Symbol {
    Expr expr;
    std::vector<Polynomial> operands;
  };

  static Polynomial product(const Polynomial &a, const Polynomial &b) {
    Polynomial result;
    for (const auto &[left, factor] : a)
      for (const auto &[right, other] : b) {
        std::vector<std::size_t> symbols;
        std::ranges::merge(left, right, std::back_inserter(symbols));
        result[symbols] += factor * other;
      }
    return result;
  }

  static Polynomial number(double value) { return {{{}, value}}; }

  Polynomial expanded(const Expr &expr) {
    if (const auto value = literal_value(expr))
      return number(*value);
    std::vector<Polynomial> operands;
    if (expr->kind == Term::Kind::Apply)
      for (const Expr &operand : expr->operands)
        operands.push_back(of(operand));
    const auto is_short = [](const Polynomial &each) {
      return each.size() <= 4 &&
             std::ranges::all_of(each, [](const auto &term) { return term.first.size() <= 4; });
    };
    if (is_call(expr, "Mul") && std::ranges::all_of(operands, is_short))
      return product(operands[0], operands[1]);
    if (is_call(expr, "Div") && literal_value(expr->operands[1]))
      return product(operands[0], number(1 / *literal_value(expr->operands[1])));
    if (is_call(expr, "Neg"))
      return product(operands[0], number(-1));
    if (is_call(expr, "Add") || is_call(expr, "Sub")) {
      for (const auto &[symbols, factor] : operands[1])
        operands[0][symbols] += is_call(expr, "Add") ? factor : -factor;
      return operands[0];
    }
    const auto known = std::ranges::find_if(symbols_, [&](const Symbol &symbol) {
      return operands.empty()
                 ? symbol.expr == expr
                 : symbol.expr->function == expr->function &&
                       std::ranges::equal(symbol.operands, operands,
                                          std::bind_front(&Polynomials::are_equal, this));
    });
    const std::size_t index = known - symbols_.begin();
    if (known == symbols_.end())
      symbols_.push_back({expr, operands});
    return {{{index}, 1}};
  }

  double tolerance_;
  std::vector<Symbol> symbols_;
  std::map<Expr, Polynomial> known_;
};

/// The operands after `x`, if they are all numbers.
std::optional<std::vector<float>> numbers_after(const Expr &formula, const Expr &x) {
  if (formula->kind != Term::Kind::Apply)
    return std::nullopt;
  std::vector<Expr> operands = formula->operands;
  if ((is_call(formula, "Min") || is_call(formula, "Max")) && operands[1] == x)
    std::swap(operands[0], operands[1]);
  std::vector<float> numbers;
  for (std::size_t index = 1; index < operands.size(); ++index)
    if (const auto value = literal_value(operands[index]); value && !std::isnan(*value))
      numbers.push_back(static_cast<float>(*value));
  if (operands[0] != x || numbers.size() + 1 != operands.size())
    return std::nullopt;
  return numbers;
}

/// Some exporters write a Clip as Min and Max.
std::optional<Activation> as_clip(const Expr &formula, const Expr &x) {
  constexpr auto clip = Activation::Kind::Clip;
  if (formula == x)
    return Activation{clip, -INFINITY, INFINITY};
  if (formula->kind != Term::Kind::Apply)
    return std::nullopt;
  for (const Expr &inner : formula->operands) {
    const auto bounds = literal_value(inner) ? std::nullopt : numbers_after(formula, inner);
    const auto before = bounds ? as_clip(inner, x) : std::nullopt;
    if (!before)
      continue;
    const bool has_low = is_call(formula, "Max") || is_call(formula, "clip");
    const bool has_high = is_call(formula, "Min") || is_call(formula, "clip");
    const auto limited = [&](float value) {
      return std::min(std::max(value, has_low ? bounds->front() : -INFINITY),
                      has_high ? bounds->back() : INFINITY);
    };
    if (has_low || has_high)
      return Activation{clip, limited(before->a), limited(before->b)};
  }
  return std::nullopt;
}

} // namespace

std::optional<Activation> recognise_activation(const Expr &formula, const Expr &x,
                                               double tolerance) {
  using Kind = Activation::Kind;
  if (const auto numbers = numbers_after(formula, x)) {
    if (is_call(formula, "LeakyRelu"))
      return Activation{Kind::LeakyRelu, numbers->at(0)};
    if (is_call(formula, "HardSigmoid"))
      return Activation{Kind::HardSigmoid, numbers->at(0), numbers->at(1)};
  }
  if (const auto clip = as_clip(formula, x))
    return clip;

  const auto number = [&](double value) { return literal(x->type, value); };
  const Expr hard_sigmoid = call("clip", {x + 3, number(0), number(6)}) / 6;
  const std::pair<Activation, Expr> forms[] = {
      {{Kind::Relu}, call("Relu", {x})},
      {{Kind::Sigmoid}, call("Sigmoid", {x})},
      {{Kind::Tanh}, call("Tanh", {x})},
      {{Kind::HardSigmoid, 1.0F / 6, 0.5F}, hard_sigmoid},
      {{Kind::HardSwish}, call("HardSwish", {x})},
      {{Kind::HardSwish}, x * call("HardSigmoid", {x, number(1.0 / 6), number(0.5)})},
      {{Kind::HardSwish}, x * hard_sigmoid},
      {{Kind::Silu}, x * call("Sigmoid", {x})},
      {{Kind::Silu}, call("Swish", {x, number(1)})},
      {{Kind::Gelu}, gelu(x)},
      {{Kind::GeluByTanh}, gelu_by_tanh(x)}};
  Polynomials polynomials(tolerance);
  for (const auto &[activation, form] : forms)
    if (polynomials.are_equal(polynomials.of(formula), polynomials.of(form)))
      return activation;
  return std::nullopt;
}

} // namespace kernelbind::onnx
