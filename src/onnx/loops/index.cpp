#include "onnx/loops/index.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace kernelbind::onnx {
namespace {

std::int64_t floor_quotient(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0);
}

std::int64_t checked_index(std::int64_t value) {
  if (!std::in_range<std::int32_t>(value))
    refuse("it is too large: an index would reach {}", value);
  return value;
}

Index make_index(Term::Kind kind, const Expr &operand, std::int64_t number, std::int64_t low,
                 std::int64_t high) {
  if (low == high)
    return low;
  return Index(make_term(
      {.kind = kind, .operands = {operand}, .numbers = {number}, .low = low, .high = high}));
}

/// An index as whole * divisor + rest, where the least value of rest is from 0 to below divisor.
struct Division {
  Division(const Index &index, std::int64_t divisor) {
    const Linear all(index);
    Linear multiples, others;
    others.constant = all.constant;
    for (const auto &[part, factor] : all.factors)
      if (factor % divisor == 0)
        multiples.factors[part] = factor / divisor;
      else
        others.factors[part] = factor;
    multiples.constant = floor_quotient(others.index()->low, divisor);
    others.constant -= multiples.constant * divisor;
    whole = multiples.index();
    rest = others.index();
  }

  Index whole, rest;
};

/// A factor of `divisor` by which `index` divides with no quotient left, such as 4 for 4a + b with
/// b < 4. It is 1 if there is none.
std::int64_t exact_step(const Index &index, std::int64_t divisor) {
  std::int64_t best = 1;
  for (const auto &[part, factor] : Linear(index).factors)
    if (const std::int64_t step = std::gcd(factor, divisor);
        step > best && Division(index, step).rest->high < step)
      best = step;
  return best;
}

} // namespace

Index::Index(std::int64_t constant)
    : Expr(make_term({.kind = Term::Kind::Sum,
                      .numbers = {checked_index(constant)},
                      .low = constant,
                      .high = constant})) {}

Index variable(std::int64_t extent) {
  if (extent <= 1)
    return 0;
  return Index(make_term({.kind = Term::Kind::Variable, .numbers = {extent}, .high = extent - 1}));
}

Point variables_for(const Shape &shape) {
  Point point;
  for (const std::int64_t extent : shape)
    point.push_back(variable(extent));
  return point;
}

Variables variables_of(const Point &indices) {
  Variables all;
  for (const Index &index : indices)
    all.insert(index->variables.begin(), index->variables.end());
  return all;
}

Linear::Linear(const Index &index) {
  if (index->kind != Term::Kind::Sum) {
    factors[index] = 1;
    return;
  }
  constant = index->numbers.back();
  for (std::size_t part = 0; part < index->operands.size(); ++part)
    factors[index->operands[part]] = index->numbers[part];
}

Index Linear::index() const {
  Term sum{.kind = Term::Kind::Sum, .low = checked_index(constant), .high = constant};
  for (const auto &[part, factor] : factors) {
    if (checked_index(factor) == 0)
      continue;
    sum.operands.push_back(part);
    sum.numbers.push_back(factor);
    sum.low = checked_index(sum.low + std::min(part->low * factor, part->high * factor));
    sum.high = checked_index(sum.high + std::max(part->low * factor, part->high * factor));
  }
  if (constant == 0 && sum.numbers == Shape{1})
    return Index(sum.operands[0]);
  sum.numbers.push_back(constant);
  return Index(make_term(std::move(sum)));
}

std::int64_t Linear::factor_of(const Expr &part) const {
  const auto found = factors.find(part);
  return found == factors.end() ? 0 : found->second;
}

Index operator+(const Index &a, const Index &b) {
  Linear sum(a);
  const Linear other(b);
  sum.constant += other.constant;
  for (const auto &[part, factor] : other.factors)
    sum.factors[part] += factor;
  // x / m * m + x % m is x, as after a reshape that another undoes.
  for (const auto &[part, factor] : sum.factors) {
    if (part->kind != Term::Kind::Remainder || factor == 0)
      continue;
    const Index whole(part->operands[0]), quotient = whole / part->numbers[0];
    if (sum.factor_of(quotient) == factor * part->numbers[0]) {
      Linear rest = sum;
      rest.factors.erase(part);
      rest.factors.erase(quotient);
      return rest.index() + whole * factor;
    }
  }
  return sum.index();
}

Index operator-(const Index &a, const Index &b) { return a + b * -1; }

Index operator*(const Index &index, std::int64_t factor) {
  if (index == Index(0))
    return index;
  Linear product(index);
  product.constant *= checked_index(factor);
  for (auto &[part, own] : product.factors)
    own *= factor;
  return product.index();
}

Index operator/(const Index &index, std::int64_t divisor) {
  const auto [whole, rest] = Division(index, divisor);
  if (rest->high < divisor)
    return whole;
  if (const std::int64_t step = exact_step(rest, divisor); step > 1)
    return whole + rest / step / (divisor / step);
  if (rest->kind == Term::Kind::Quotient)
    return whole + Index(rest->operands[0]) / (rest->numbers[0] * divisor);
  return whole + make_index(Term::Kind::Quotient, rest, divisor, 0, rest->high / divisor);
}

Index operator%(const Index &index, std::int64_t divisor) {
  Index rest = Division(index, divisor).rest;
  if (rest->high < divisor)
    return rest;
  if (const std::int64_t step = exact_step(rest, divisor); step > 1)
    return rest / step % (divisor / step) * step + rest % step;
  return make_index(Term::Kind::Remainder, rest, divisor, 0, divisor - 1);
}

Index clamped(const Expr &integer, std::int64_t extent) {
  const auto limited = [&](std::int64_t value) {
    return std::clamp<std::int64_t>(value, 0, extent - 1);
  };
  if (integer->kind == Term::Kind::Literal)
    return limited(integer->numbers[0]);
  if (!integer->is_index())
    return make_index(Term::Kind::Clamp, integer, extent - 1, 0, extent - 1);
  if (integer->low >= 0 && integer->high < extent)
    return Index(integer);
  return make_index(Term::Kind::Clamp, integer, extent - 1, limited(integer->low),
                    limited(integer->high));
}

std::optional<std::int64_t> stride_along(const Index &index, const Expr &variable) {
  const Linear linear(index);
  for (const auto &[part, factor] : linear.factors)
    if (part != variable && depends_on(part, variable))
      return std::nullopt;
  return linear.factor_of(variable);
}

Index flattened(const Point &variables) {
  Index place;
  for (const Index &each : variables)
    place = place * extent_of(each) + each;
  return place;
}

Point variables_in(const std::vector<Expr> &indices) {
  Point all;
  for (const Expr &index : indices) {
    const Linear linear{Index(index)};
    const std::size_t first = all.size();
    for (const auto &[part, factor] : linear.factors)
      if (part->kind == Term::Kind::Variable)
        all.emplace_back(part);
    std::stable_sort(all.begin() + first, all.end(), [&](const Index &a, const Index &b) {
      return linear.factor_of(a) > linear.factor_of(b);
    });
  }
  return all;
}

bool is_dense_index(const Index &index, std::int64_t count) {
  return points_of(index->variables) == count && index == flattened(variables_in({index}));
}

Substitution solve(const Index &dense, const Index &place) {
  Substitution values;
  for (const auto &[part, stride] : Linear(dense).factors)
    values[part] = place / stride % extent_of(part);
  return values;
}

} // namespace kernelbind::onnx
