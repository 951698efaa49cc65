// Conversions of numbers with a rounding mode.
#ifndef KERNELBIND_SYCL_MATH_ROUNDING_HPP
#define KERNELBIND_SYCL_MATH_ROUNDING_HPP

#include <sycl/math/half.hpp>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

/// The sign of `rounded - exact`, where neither type holds all values of the other.
template <class Float, class From>
int rounding_error(Float rounded, From exact) {
  if constexpr (std::is_integral_v<From>) {
    using limits = std::numeric_limits<From>;
    if (rounded >= static_cast<Float>(limits::max() / 2 + 1) * 2)
      return 1;
    if (rounded < static_cast<Float>(limits::min()))
      return -1;
    return (static_cast<From>(rounded) > exact) - (static_cast<From>(rounded) < exact);
  } else {
    return (rounded > exact) - (rounded < exact);
  }
}

template <rounding_mode Mode, class Float>
Float round_to_integer(Float x) {
  constexpr bool is_single = std::is_same_v<Float, float>;
  if constexpr (Mode == rounding_mode::rte && is_single)
    return __builtin_rintf(x);
  else if constexpr (Mode == rounding_mode::rte)
    return __builtin_rint(x);
  else if constexpr (Mode == rounding_mode::rtp && is_single)
    return __builtin_ceilf(x);
  else if constexpr (Mode == rounding_mode::rtp)
    return __builtin_ceil(x);
  else if constexpr (Mode == rounding_mode::rtn && is_single)
    return __builtin_floorf(x);
  else if constexpr (Mode == rounding_mode::rtn)
    return __builtin_floor(x);
  else
    return x;
}

template <class To, rounding_mode Mode, class From>
To convert(From x) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return static_cast<To>(round_to_integer<Mode>(x));
  } else if constexpr (is_float<To> && Mode != rounding_mode::automatic &&
                       Mode != rounding_mode::rte) {
    // The nearest value is right, or else its neighbour, whose bits differ by one.
    const auto nearest = static_cast<To>(x);
    const int error = rounding_error(static_cast<computed_in<To>>(nearest), x);
    const int sign = x > 0 ? 1 : -1;
    const int direction = Mode == rounding_mode::rtp ? 1 : Mode == rounding_mode::rtn ? -1 : -sign;
    using Bits = int_of_size<sizeof(To)>;
    const int step = error == -direction ? direction * sign : 0;
    return sycl::bit_cast<To>(static_cast<Bits>(sycl::bit_cast<Bits>(nearest) + step));
  } else {
    return static_cast<To>(x);
  }
}

} // namespace detail
} // namespace sycl

#endif
