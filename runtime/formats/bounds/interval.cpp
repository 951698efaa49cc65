#include "formats/bounds/interval.hpp"

#include <bit>

namespace kernelbind::bounds {
namespace {

using std::int64_t;

Interval hull(Interval a, Interval b) {
  if (a.is_empty() || b.is_empty())
    return a.is_empty() ? b : a;
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Interval truth_values(bool may_fail, bool may_hold) { return {!may_fail, may_hold}; }

/// For a function that is monotonic in each operand.
Interval over_corners(Interval a, Interval b, auto function) {
  if (b.is_empty())
    return {};
  const auto [low, high] = std::minmax({function(a.low, b.low), function(a.low, b.high),
                                        function(a.high, b.low), function(a.high, b.high)});
  return {low, high};
}

Interval from(int64_t least, Interval values) { return intersection(values, {least, greatest}); }

Interval quotients(Interval a, Interval b) {
  const auto divide = [](int64_t x, int64_t y) { return x / y; };
  return hull(over_corners(a, from(1, b), divide),
              over_corners(a, intersection(b, {-greatest, -1}), divide));
}

Interval remainders(Interval a, Interval b) {
  const int64_t largest = std::max(-b.low, b.high);
  if (largest == 0)
    return {};
  if (b.is_single() && a.low / largest == a.high / largest)
    return {a.low % largest, a.high % largest};
  return {std::clamp<int64_t>(a.low, 1 - largest, 0), std::clamp<int64_t>(a.high, 0, largest - 1)};
}

int64_t saturated_power(int64_t base, int64_t exponent) {
  int64_t result = 1;
  for (; exponent > 0 && base > 1 && result <= greatest; --exponent)
    result = saturated_product(result, base);
  return result;
}

/// The bits that are set in all of an interval's values, and those that are set in any.
struct Bits {
  int64_t always, ever;
};

Bits bits_of(Interval values) {
  const auto differing = static_cast<std::uint64_t>(values.low ^ values.high);
  const auto free = static_cast<int64_t>(differing ? ~0ULL >> std::countl_zero(differing) : 0);
  return {values.low & ~free, values.low | free};
}

Interval bitwise(Op op, Interval a, Interval b) {
  const Bits x = bits_of(a), y = bits_of(b);
  Bits bits{x.always & y.always, x.ever & y.ever};
  if (op == Op::bit_or)
    bits = {x.always | y.always, x.ever | y.ever};
  if (op == Op::bit_xor)
    bits = {(x.always & ~y.ever) | (y.always & ~x.ever), (x.ever | y.ever) & ~bits.always};
  Interval result = (bits.always ^ bits.ever) < 0 ? everything : Interval{bits.always, bits.ever};
  for (const Interval operand : {a, b})
    if (op == Op::bit_and && operand.low >= 0)
      result.high = std::min(result.high, operand.high);
  return result;
}

} // namespace

int64_t saturated_product(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? greatest + 1 : -greatest - 1;
  return std::clamp(product, -greatest - 1, greatest + 1);
}

Interval apply(Op op, Interval a, Interval b, Interval c) {
  if (op == Op::both)
    return truth_values(a.contains(0) || b.contains(0), a.contains(1) && b.contains(1));
  if (op == Op::either)
    return truth_values(a.contains(0) && b.contains(0), a.contains(1) || b.contains(1));
  if (op == Op::select)
    return hull(a.contains(1) ? b : Interval(), a.contains(0) ? c : Interval());
  if (a.is_empty() || (arity(op) == 2 && b.is_empty()))
    return {};
  switch (op) {
  case Op::convert:
    return a;
  case Op::negation:
    return truth_values(a.contains(1), a.contains(0));
  case Op::add:
    return {a.low + b.low, a.high + b.high};
  case Op::subtract:
    return {a.low - b.high, a.high - b.low};
  case Op::multiply:
    if (a.low >= 0 && b.low >= 0)
      return {saturated_product(a.low, b.low), saturated_product(a.high, b.high)};
    return over_corners(a, b, saturated_product);
  case Op::divide:
    return quotients(a, b);
  case Op::remainder:
    return remainders(a, b);
  case Op::power:
    return a.high < 1 ? Interval() : over_corners(from(1, a), from(0, b), saturated_power);
  case Op::shift_right:
    return over_corners(a, from(0, b),
                        [](int64_t x, int64_t count) { return x >> std::min<int64_t>(count, 63); });
  case Op::bit_and:
  case Op::bit_or:
  case Op::bit_xor:
    return bitwise(op, a, b);
  case Op::min:
    return {std::min(a.low, b.low), std::min(a.high, b.high)};
  case Op::max:
    return {std::max(a.low, b.low), std::max(a.high, b.high)};
  case Op::less:
    return truth_values(a.high >= b.low, a.low < b.high);
  case Op::equal:
    return truth_values(!a.is_single() || a != b, !intersection(a, b).is_empty());
  default:
    return {};
  }
}

Interval fit(Interval values, Type type) {
  const Interval range = range_of(type);
  values = intersection(values, everything);
  if (!type.wraps || type.bits > 62 || values.is_empty() || range.contains(values))
    return intersection(values, range);
  const int64_t period = (values.low - range.low) >> type.bits;
  if (period != (values.high - range.low) >> type.bits)
    return range;
  return {values.low - (period << type.bits), values.high - (period << type.bits)};
}

} // namespace kernelbind::bounds
