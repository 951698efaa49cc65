// The math functions, with their native and half_precision forms. A kernel calls OpenCL C's, and
// the host the C++ library's.
//
// They are variadic, and so less specialised than those of namespace std: a program that uses both
// namespaces has no ambiguous calls.
#ifndef KERNELBIND_SYCL_MATH_FLOATING_HPP
#define KERNELBIND_SYCL_MATH_FLOATING_HPP

#include <sycl/math/elementwise.hpp>

#include <cmath>

namespace sycl::detail::host {

inline constexpr double pi = 3.14159265358979323846;

/// Reduces the angle first, so that whole and half turns are exact.
inline double sinpi(double x) {
  const double turn = std::remainder(x, 2);
  return std::sin(pi * (std::fabs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn));
}
inline double cospi(double x) { return std::sin(pi * (0.5 - std::fabs(std::remainder(x, 2)))); }

inline double powr(double x, double y) {
  const bool is_undefined = x < 0 || std::isnan(x) || std::isnan(y) ||
                            (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return is_undefined ? std::nan("") : std::pow(std::fabs(x), y);
}

inline double rootn(double x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return std::nan("");
  const auto root = static_cast<double>(std::pow(std::fabs(x), 1.0L / n));
  return n % 2 == 0 ? root : std::copysign(root, x);
}

template <class T>
T fract(T x, T *whole) {
  *whole = std::floor(x);
  if (std::isnan(x) || x == 0)
    return x;
  return std::isinf(x) ? std::copysign(T(0), x) : std::fmin(x - *whole, std::nextafter(T(1), T(0)));
}

} // namespace sycl::detail::host

// `on_host` is an expression of x, y and z, as far as there are that many parameters.
#define KB_SYCL_PARAMETERS_1 auto x
#define KB_SYCL_PARAMETERS_2 auto x, auto y
#define KB_SYCL_PARAMETERS_3 auto x, auto y, auto z
#define KB_SYCL_ELEMENT_FUNCTION(builtin, count, on_host)                                          \
  KB_SYCL_EITHER(                                                                                  \
      ([](auto x, auto... rest) { return kb_opencl::builtin<decltype(x)>(x, rest...); }),          \
      ([](KB_SYCL_PARAMETERS_##count) { return on_host; }))

/// Defines `space::name` for floating-point scalars and arrays, as OpenCL C's `builtin`.
#define KB_SYCL_FLOAT_FUNCTION_IN(space, name, builtin, count, on_host)                            \
  namespace kb_opencl {                                                                            \
  KB_SYCL_BUILTIN(builtin, const)                                                                  \
  }                                                                                                \
  namespace space {                                                                                \
  template <class... A>                                                                            \
  detail::if_floats<count, A...> name(const A &...a) {                                             \
    return detail::each_or_whole<detail::common_of<A...>>(                                         \
        KB_SYCL_ELEMENT_FUNCTION(builtin, count, on_host), a...);                                  \
  }                                                                                                \
  }
#define KB_SYCL_FLOAT_FUNCTION(name, count, on_host)                                               \
  KB_SYCL_FLOAT_FUNCTION_IN(sycl, name, name, count, on_host)

#define KB_SYCL_STANDARD_1(name) KB_SYCL_FLOAT_FUNCTION(name, 1, std::name(x))
#define KB_SYCL_STANDARD_2(name) KB_SYCL_FLOAT_FUNCTION(name, 2, std::name(x, y))
KB_SYCL_STANDARD_1(acos)
KB_SYCL_STANDARD_1(acosh)
KB_SYCL_STANDARD_1(asin)
KB_SYCL_STANDARD_1(asinh)
KB_SYCL_STANDARD_1(atan)
KB_SYCL_STANDARD_1(atanh)
KB_SYCL_STANDARD_1(cbrt)
KB_SYCL_STANDARD_1(ceil)
KB_SYCL_STANDARD_1(cos)
KB_SYCL_STANDARD_1(cosh)
KB_SYCL_STANDARD_1(erf)
KB_SYCL_STANDARD_1(erfc)
KB_SYCL_STANDARD_1(exp)
KB_SYCL_STANDARD_1(exp2)
KB_SYCL_STANDARD_1(expm1)
KB_SYCL_STANDARD_1(fabs)
KB_SYCL_STANDARD_1(floor)
KB_SYCL_STANDARD_1(lgamma)
KB_SYCL_STANDARD_1(log)
KB_SYCL_STANDARD_1(log10)
KB_SYCL_STANDARD_1(log1p)
KB_SYCL_STANDARD_1(log2)
KB_SYCL_STANDARD_1(logb)
KB_SYCL_STANDARD_1(rint)
KB_SYCL_STANDARD_1(round)
KB_SYCL_STANDARD_1(sin)
KB_SYCL_STANDARD_1(sinh)
KB_SYCL_STANDARD_1(sqrt)
KB_SYCL_STANDARD_1(tan)
KB_SYCL_STANDARD_1(tanh)
KB_SYCL_STANDARD_1(tgamma)
KB_SYCL_STANDARD_1(trunc)
KB_SYCL_STANDARD_2(atan2)
KB_SYCL_STANDARD_2(copysign)
KB_SYCL_STANDARD_2(fdim)
KB_SYCL_STANDARD_2(fmax)
KB_SYCL_STANDARD_2(fmin)
KB_SYCL_STANDARD_2(fmod)
KB_SYCL_STANDARD_2(hypot)
KB_SYCL_STANDARD_2(pow)
KB_SYCL_STANDARD_2(remainder)
#undef KB_SYCL_STANDARD_1
#undef KB_SYCL_STANDARD_2

KB_SYCL_FLOAT_FUNCTION(acospi, 1, std::acos(x) / detail::host::pi)
KB_SYCL_FLOAT_FUNCTION(asinpi, 1, std::asin(x) / detail::host::pi)
KB_SYCL_FLOAT_FUNCTION(atanpi, 1, std::atan(x) / detail::host::pi)
KB_SYCL_FLOAT_FUNCTION(atan2pi, 2, std::atan2(x, y) / detail::host::pi)
KB_SYCL_FLOAT_FUNCTION(cospi, 1, detail::host::cospi(x))
KB_SYCL_FLOAT_FUNCTION(sinpi, 1, detail::host::sinpi(x))
KB_SYCL_FLOAT_FUNCTION(tanpi, 1, detail::host::sinpi(x) / detail::host::cospi(x))
KB_SYCL_FLOAT_FUNCTION(exp10, 1, std::pow(10, x))
KB_SYCL_FLOAT_FUNCTION(fma, 3, std::fma(x, y, z))
KB_SYCL_FLOAT_FUNCTION(mad, 3, x *y + z)
KB_SYCL_FLOAT_FUNCTION(maxmag, 2,
                       std::fabs(x) > std::fabs(y)   ? x
                       : std::fabs(y) > std::fabs(x) ? y
                                                     : std::fmax(x, y))
KB_SYCL_FLOAT_FUNCTION(minmag, 2,
                       std::fabs(x) < std::fabs(y)   ? x
                       : std::fabs(y) < std::fabs(x) ? y
                                                     : std::fmin(x, y))
KB_SYCL_FLOAT_FUNCTION(powr, 2, detail::host::powr(x, y))
KB_SYCL_FLOAT_FUNCTION(rsqrt, 1, 1 / std::sqrt(x))

// OpenCL C has the quick forms for float only. Other types get the exact function.
#define KB_SYCL_QUICK_IN(space, name, builtin, count, exact)                                       \
  KB_SYCL_FLOAT_FUNCTION_IN(sycl::detail::quick, builtin, builtin, count, exact)                   \
  namespace sycl::space {                                                                          \
  template <class... A>                                                                            \
  detail::if_floats<count, A...> name(const A &...a) {                                             \
    using Common = detail::common_of<A...>;                                                        \
    if constexpr (std::is_same_v<detail::element_of<Common>, double>)                              \
      return detail::each<Common>([](KB_SYCL_PARAMETERS_##count) { return exact; }, a...);         \
    else                                                                                           \
      return detail::quick::builtin(a...);                                                         \
  }                                                                                                \
  }
#define KB_SYCL_QUICK(name, count, exact)                                                          \
  KB_SYCL_QUICK_IN(native, name, native_##name, count, exact)                                      \
  KB_SYCL_QUICK_IN(half_precision, name, half_##name, count, exact)
KB_SYCL_QUICK(cos, 1, sycl::cos(x))
KB_SYCL_QUICK(divide, 2, x / y)
KB_SYCL_QUICK(exp, 1, sycl::exp(x))
KB_SYCL_QUICK(exp2, 1, sycl::exp2(x))
KB_SYCL_QUICK(exp10, 1, sycl::exp10(x))
KB_SYCL_QUICK(log, 1, sycl::log(x))
KB_SYCL_QUICK(log2, 1, sycl::log2(x))
KB_SYCL_QUICK(log10, 1, sycl::log10(x))
KB_SYCL_QUICK(powr, 2, sycl::powr(x, y))
KB_SYCL_QUICK(recip, 1, 1 / x)
KB_SYCL_QUICK(rsqrt, 1, sycl::rsqrt(x))
KB_SYCL_QUICK(sin, 1, sycl::sin(x))
KB_SYCL_QUICK(sqrt, 1, sycl::sqrt(x))
KB_SYCL_QUICK(tan, 1, sycl::tan(x))
#undef KB_SYCL_QUICK
#undef KB_SYCL_QUICK_IN

KB_SYCL_FLOAT_FUNCTION_IN(sycl::detail, next_float, nextafter, 2, std::nextafter(x, y))

namespace kb_opencl {
KB_SYCL_BUILTIN(ilogb, const)
KB_SYCL_BUILTIN(ldexp, const)
KB_SYCL_BUILTIN(pown, const)
KB_SYCL_BUILTIN(rootn, const)
KB_SYCL_BUILTIN(fract, nothrow)
KB_SYCL_BUILTIN(frexp, nothrow)
KB_SYCL_BUILTIN(modf, nothrow)
KB_SYCL_BUILTIN(remquo, nothrow)
} // namespace kb_opencl

namespace sycl {
namespace detail {

/// Gives the results of `function(x..., &second)`, and stores the second results through `out`.
template <class Common, class Second, class F, class Pointer, class... A>
Common each_with_second(F function, Pointer out, const A &...operands) {
  with_element<Common, Second> seconds{};
  int next = 0;
  const auto one = [&](auto... x) {
    computed_in<Second> second{};
    const auto first = function(x..., &second);
    if constexpr (shape<Common>::size == 0)
      seconds = second;
    else
      seconds[next++] = second;
    return first;
  };
  const Common firsts = detail::each<Common>(one, operands...);
  *out = seconds;
  return firsts;
}

inline half next_half(half x, half y) {
  if (!std::islessgreater(float(x), float(y)))
    return x == y ? y : x + y;
  if (x == 0)
    return y > 0 ? std::numeric_limits<half>::denorm_min()
                 : -std::numeric_limits<half>::denorm_min();
  const int step = (x < y) == (x > 0) ? 1 : -1;
  return sycl::bit_cast<half>(static_cast<std::uint16_t>(sycl::bit_cast<std::uint16_t>(x) + step));
}

} // namespace detail

template <class... A>
detail::if_floats<2, A...> nextafter(const A &...a) {
  if constexpr (std::is_same_v<detail::element_of<detail::common_of<A...>>, half>)
    return detail::each<detail::common_of<A...>>(detail::next_half, a...);
  else
    return detail::next_float(a...);
}

template <class... A>
detail::with_element<detail::if_floats<1, A...>, int> ilogb(const A &...a) {
  using Common = detail::common_of<A...>;
  return detail::each<Common, detail::with_element<Common, int>>(
      [](auto x) { return KB_SYCL_EITHER(kb_opencl::ilogb<int>(x), std::ilogb(x)); }, a...);
}

#define KB_SYCL_WITH_INTEGER(name, on_host)                                                        \
  template <class A, class K>                                                                      \
  detail::if_floats<1, A> name(const A &a, const K &k) {                                           \
    static_assert(std::is_integral_v<detail::element_of<K>>, #name " takes an integer");           \
    return detail::generate<detail::value_of<A>>([&](int i) {                                      \
      const detail::computed_in<detail::element_of<A>> x = detail::element_in(a, i);               \
      const auto n = static_cast<int>(detail::element_in(k, i));                                   \
      return KB_SYCL_EITHER(kb_opencl::name<decltype(+x)>(x, n), on_host(x, n));                   \
    });                                                                                            \
  }
KB_SYCL_WITH_INTEGER(ldexp, std::ldexp)
KB_SYCL_WITH_INTEGER(pown, std::pow)
KB_SYCL_WITH_INTEGER(rootn, detail::host::rootn)
#undef KB_SYCL_WITH_INTEGER

#define KB_SYCL_WITH_POINTER(name, Second, on_host)                                                \
  template <class A, class Pointer>                                                                \
  detail::if_floats<1, A> name(const A &a, Pointer out) {                                          \
    return detail::each_with_second<detail::value_of<A>, Second>(                                  \
        [](auto x, auto *p) {                                                                      \
          return KB_SYCL_EITHER(kb_opencl::name<decltype(x)>, on_host)(x, p);                      \
        },                                                                                         \
        out, a);                                                                                   \
  }
KB_SYCL_WITH_POINTER(fract, detail::element_of<A>, detail::host::fract)
KB_SYCL_WITH_POINTER(frexp, int, std::frexp)
KB_SYCL_WITH_POINTER(modf, detail::element_of<A>, std::modf)
#undef KB_SYCL_WITH_POINTER

template <class A, class Pointer>
detail::if_floats<1, A> lgamma_r(const A &a, Pointer signs) {
  // OpenCL's own gives a wrong sign on NVIDIA's driver.
  return detail::each_with_second<detail::value_of<A>, int>(
      [](auto x, int *sign) {
        const bool is_odd = std::floor(x) != 2 * std::floor(x / 2);
        *sign = std::signbit(x) && (x == 0 || is_odd) ? -1 : 1;
        return std::lgamma(x);
      },
      signs, a);
}

template <class A, class B, class Pointer>
detail::if_floats<2, A, B> remquo(const A &a, const B &b, Pointer quotient) {
  return detail::each_with_second<detail::common_of<A, B>, int>(
      [](auto x, auto y, int *p) {
        return KB_SYCL_EITHER(kb_opencl::remquo<decltype(x)>, std::remquo)(x, y, p);
      },
      quotient, a, b);
}

template <class A, class Pointer>
detail::if_floats<1, A> sincos(const A &a, Pointer cosine) {
  const detail::value_of<A> sine = sycl::sin(a);
  *cosine = sycl::cos(a);
  return sine;
}

/// A quiet NaN of the code's size, with as much of the code as fits.
template <class A, class Code = detail::element_of<A>,
          class = std::enable_if_t<std::is_unsigned_v<Code> && (sizeof(Code) > 1)>>
auto nan(const A &code) {
  using T = std::conditional_t<sizeof(Code) == 2, half,
                               std::conditional_t<sizeof(Code) == 4, float, double>>;
  return detail::each<detail::value_of<A>, detail::with_element<A, T>>(
      [](Code bits) {
        const auto quiet = sycl::bit_cast<Code>(std::numeric_limits<T>::quiet_NaN());
        return sycl::bit_cast<T>(static_cast<Code>(quiet | (bits & Code(-1) >> 1)));
      },
      code);
}

} // namespace sycl

#endif
