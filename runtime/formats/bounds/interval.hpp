// The meaning of each operation of a formula, on intervals. On single values it is exact.
#pragma once

#include "formats/bounds/formula.hpp"

#include <algorithm>

namespace kernelbind::bounds {

/// A result beyond this, in either direction, is undefined. So a sum of two values cannot overflow.
inline constexpr std::int64_t greatest = (std::int64_t{1} << 62) - 1;

/// Holds every value that a term takes where it is defined. It is empty by default.
struct Interval {
  std::int64_t low = 1;
  std::int64_t high = 0;

  bool is_empty() const { return low > high; }
  bool is_single() const { return low == high; }
  bool contains(std::int64_t value) const { return low <= value && value <= high; }
  bool contains(Interval other) const { return low <= other.low && other.high <= high; }
  bool operator==(const Interval &) const = default;
};

inline constexpr Interval everything{-greatest, greatest};

inline Interval intersection(Interval a, Interval b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

/// Empty beyond `greatest`.
inline Interval single(std::int64_t value) { return intersection({value, value}, everything); }

inline Interval range_of(Type type) {
  if (type.bits > 62)
    return type.is_signed || type.wraps ? everything : Interval{0, greatest};
  const std::int64_t count = std::int64_t{1} << type.bits;
  return type.is_signed ? Interval{-count / 2, count / 2 - 1} : Interval{0, count - 1};
}

/// The product, or just beyond `greatest` if it is larger.
std::int64_t saturated_product(std::int64_t a, std::int64_t b);

/// The result before it is fitted to a type. Operands that `op` lacks are ignored.
Interval apply(Op op, Interval a, Interval b, Interval c);

/// Wraps or drops the values that `type` cannot hold.
Interval fit(Interval values, Type type);

} // namespace kernelbind::bounds
