// A 16-bit floating-point number. It is computed in float and rounded after each operation, which
// gives the exact results of half arithmetic, also on devices that have none.
#ifndef KERNELBIND_SYCL_MATH_HALF_HPP
#define KERNELBIND_SYCL_MATH_HALF_HPP

#include <sycl/detail/opencl_c.hpp>

#include <limits>

namespace kb_opencl {
KB_SYCL_BUILTIN(vload_half, pure)
KB_SYCL_BUILTIN(vstore_half_rte, nothrow)
} // namespace kb_opencl

namespace sycl {

class half;

namespace detail {

constexpr std::uint16_t half_bits(float value) {
#ifdef __SYCL_DEVICE_ONLY__
  if (!__builtin_is_constant_evaluated()) {
    std::uint16_t stored = 0;
    kb_opencl::vstore_half_rte<void>(value, std::size_t{0}, &stored);
    return stored;
  }
#endif
  const auto bits = sycl::bit_cast<std::uint32_t>(value);
  const std::uint32_t sign = bits >> 16 & 0x8000, exponent = bits >> 23 & 0xff;
  const std::uint32_t fraction = bits & 0x7fffff;
  if (exponent > 127 + 15)
    return static_cast<std::uint16_t>(sign | (exponent == 0xff && fraction ? 0x7e00 : 0x7c00));
  if (exponent < 127 - 25)
    return static_cast<std::uint16_t>(sign);
  const bool is_normal = exponent >= 127 - 14;
  const std::uint32_t dropped = is_normal ? 13 : 126 - exponent;
  const std::uint32_t wide = (is_normal ? exponent - (127 - 15) : 1) << 23 | fraction;
  const std::uint32_t to_even = (1u << (dropped - 1)) - 1 + (wide >> dropped & 1);
  return static_cast<std::uint16_t>(sign | (wide + to_even) >> dropped);
}

constexpr float half_value(std::uint16_t bits) {
#ifdef __SYCL_DEVICE_ONLY__
  if (!__builtin_is_constant_evaluated())
    return kb_opencl::vload_half<float>(std::size_t{0}, &bits);
#endif
  const std::uint32_t exponent = bits >> 10 & 0x1fu, fraction = bits & 0x3ffu;
  const std::uint32_t magnitude =
      exponent == 0 ? sycl::bit_cast<std::uint32_t>(static_cast<float>(fraction) * 0x1p-24f)
                    : (exponent == 0x1f ? 0xff : exponent + (127 - 15)) << 23 | fraction << 13;
  return sycl::bit_cast<float>((bits & 0x8000u) << 16 | magnitude);
}

/// Rounds to an odd last bit, so that rounding again, to half, is as good as rounding once.
template <class T>
constexpr float float_for_half(T value) {
  const auto nearest = static_cast<float>(value);
  if constexpr (std::is_floating_point_v<T> && sizeof(T) > sizeof(float)) {
    const auto bits = sycl::bit_cast<std::uint32_t>(nearest);
    if (nearest < value || nearest > value)
      return sycl::bit_cast<float>(((nearest > value) == (value > 0) ? bits - 1 : bits) | 1);
  }
  return nearest;
}

/// Gives the type of an operation on a half and a number, and has no `type` for other operands.
template <class A, class B, class = void>
struct half_operation {};
template <>
struct half_operation<half, half> {
  using type = half;
};
template <class T>
struct half_operation<half, T, std::enable_if_t<std::is_arithmetic_v<T>>> {
  using type = std::conditional_t<std::is_floating_point_v<T>, T, half>;
};
template <class T>
struct half_operation<T, half, std::enable_if_t<std::is_arithmetic_v<T>>>
    : half_operation<half, T> {};

} // namespace detail

class half {
public:
  half() = default;
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  constexpr half(T value) : bits_(detail::half_bits(detail::float_for_half(value))) {}

  constexpr operator float() const { return detail::half_value(bits_); }

  // Comparisons go through the conversion to float.
#define KB_SYCL_HALF_OPERATOR(op)                                                                  \
  template <class A, class B>                                                                      \
  friend constexpr typename detail::half_operation<A, B>::type operator op(A a, B b) {             \
    using Result = typename detail::half_operation<A, B>::type;                                    \
    using Wide = std::conditional_t<std::is_same_v<Result, half>, float, Result>;                  \
    return static_cast<Wide>(static_cast<Result>(a)) op static_cast<Wide>(static_cast<Result>(b)); \
  }                                                                                                \
  template <class B, class = typename detail::half_operation<half, B>::type>                       \
  constexpr half &operator op##=(B b) {                                                            \
    return *this = *this op b;                                                                     \
  }
  KB_SYCL_HALF_OPERATOR(+)
  KB_SYCL_HALF_OPERATOR(-)
  KB_SYCL_HALF_OPERATOR(*)
  KB_SYCL_HALF_OPERATOR(/)
#undef KB_SYCL_HALF_OPERATOR

  constexpr half operator+() const { return *this; }
  constexpr half operator-() const {
    half negated = *this;
    negated.bits_ ^= 0x8000;
    return negated;
  }
  constexpr half &operator++() { return *this += 1; }
  constexpr half &operator--() { return *this -= 1; }
  constexpr half operator++(int) {
    const half before = *this;
    ++*this;
    return before;
  }
  constexpr half operator--(int) {
    const half before = *this;
    --*this;
    return before;
  }

private:
  std::uint16_t bits_;
};

namespace detail {

template <class T>
inline constexpr bool is_float = std::is_floating_point_v<T> || std::is_same_v<T, half>;

/// The type in which values of T are computed.
template <class T>
using computed_in = std::conditional_t<std::is_same_v<T, half>, float, T>;

} // namespace detail
} // namespace sycl

template <>
class std::numeric_limits<sycl::half> : public std::numeric_limits<float> {
  static constexpr sycl::half of(std::uint16_t bits) { return sycl::bit_cast<sycl::half>(bits); }

public:
  static constexpr int digits = 11, digits10 = 3, max_digits10 = 5;
  static constexpr int min_exponent = -13, min_exponent10 = -4;
  static constexpr int max_exponent = 16, max_exponent10 = 4;
  static constexpr sycl::half min() noexcept { return of(0x0400); }
  static constexpr sycl::half max() noexcept { return of(0x7bff); }
  static constexpr sycl::half lowest() noexcept { return of(0xfbff); }
  static constexpr sycl::half epsilon() noexcept { return of(0x1400); }
  static constexpr sycl::half round_error() noexcept { return of(0x3800); }
  static constexpr sycl::half infinity() noexcept { return of(0x7c00); }
  static constexpr sycl::half quiet_NaN() noexcept { return of(0x7e00); }
  static constexpr sycl::half signaling_NaN() noexcept { return of(0x7d00); }
  static constexpr sycl::half denorm_min() noexcept { return of(0x0001); }
};

#endif
