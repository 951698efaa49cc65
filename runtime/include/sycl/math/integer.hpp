// The integer functions.
#ifndef KERNELBIND_SYCL_MATH_INTEGER_HPP
#define KERNELBIND_SYCL_MATH_INTEGER_HPP

#include <sycl/math/floating.hpp>

#ifndef __SYCL_DEVICE_ONLY__
namespace sycl::detail::host {

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

/// Holds any product of two values of T, plus a third.
template <class T>
constexpr std::conditional_t<std::is_signed_v<T>, int128, uint128> wide(T x) {
  return x;
}

template <class T, class Wide>
constexpr T saturate(Wide x) {
  using limits = std::numeric_limits<T>;
  return x > Wide(limits::max()) ? limits::max() : x < Wide(limits::min()) ? limits::min() : T(x);
}

template <class T>
constexpr std::uint64_t bits(T x) {
  return static_cast<std::make_unsigned_t<T>>(x);
}

template <class T>
constexpr std::uint64_t rotate(T x, T count) {
  const std::uint64_t width = 8 * sizeof(T), left = bits(count) % width;
  return bits(x) << left | bits(x) >> (width - left) % width;
}

} // namespace sycl::detail::host
#endif

#define KB_SYCL_INTEGER_FUNCTION(name, count, on_host)                                             \
  namespace kb_opencl {                                                                            \
  KB_SYCL_BUILTIN(name, const)                                                                     \
  }                                                                                                \
  namespace sycl {                                                                                 \
  template <class... A>                                                                            \
  detail::if_integers<count, A...> name(const A &...a) {                                           \
    using Common = detail::common_of<A...>;                                                        \
    using Exact = detail::with_element<Common, detail::opencl_int<detail::element_of<Common>>>;    \
    return detail::each<Exact, Common>(KB_SYCL_ELEMENT_FUNCTION(name, count, on_host), a...);      \
  }                                                                                                \
  }
KB_SYCL_INTEGER_FUNCTION(add_sat, 2, detail::host::saturate<decltype(x)>(detail::host::wide(x) + y))
KB_SYCL_INTEGER_FUNCTION(sub_sat, 2,
                         detail::host::saturate<decltype(x)>(detail::host::int128(x) - y))
KB_SYCL_INTEGER_FUNCTION(mad_sat, 3,
                         detail::host::saturate<decltype(x)>(detail::host::wide(x) * y + z))
KB_SYCL_INTEGER_FUNCTION(hadd, 2, (detail::host::wide(x) + y) >> 1)
KB_SYCL_INTEGER_FUNCTION(rhadd, 2, (detail::host::wide(x) + y + 1) >> 1)
KB_SYCL_INTEGER_FUNCTION(mul_hi, 2, detail::host::wide(x) * y >> 8 * sizeof x)
KB_SYCL_INTEGER_FUNCTION(mad_hi, 3, (detail::host::wide(x) * y >> 8 * sizeof x) + z)
KB_SYCL_INTEGER_FUNCTION(mul24, 2, detail::host::wide(x) * y)
KB_SYCL_INTEGER_FUNCTION(mad24, 3, detail::host::wide(x) * y + z)
KB_SYCL_INTEGER_FUNCTION(rotate, 2, detail::host::rotate(x, y))
KB_SYCL_INTEGER_FUNCTION(popcount, 1, __builtin_popcountll(detail::host::bits(x)))
KB_SYCL_INTEGER_FUNCTION(clz, 1,
                         (x ? __builtin_clzll(detail::host::bits(x)) : 64) - (64 - 8 * sizeof x))
#undef KB_SYCL_INTEGER_FUNCTION

namespace kb_opencl {
KB_SYCL_BUILTIN(abs, const)
} // namespace kb_opencl

namespace sycl {

/// The result has the argument's type, as in SYCL 2020. Floating-point numbers are taken too.
template <class... A>
detail::if_numbers<1, A...> abs(const A &...a) {
  using Common = detail::common_of<A...>;
  if constexpr (detail::is_float<detail::element_of<Common>>)
    return sycl::fabs(a...);
  else
    return detail::each<Common>(
        [](detail::opencl_int<detail::element_of<Common>> x) {
          return KB_SYCL_EITHER(kb_opencl::abs<detail::uint_of_size<sizeof x>>(x), x > 0 ? x : -x);
        },
        a...);
}

template <class... A>
detail::if_integers<2, A...> abs_diff(const A &...a) {
  using Common = detail::common_of<A...>;
  using Bits = std::make_unsigned_t<detail::element_of<Common>>;
  return detail::each<Common>(
      [](auto x, auto y) { return x > y ? Bits(x) - Bits(y) : Bits(y) - Bits(x); }, a...);
}

template <class... A>
detail::if_integers<1, A...> ctz(const A &...a) {
  using Common = detail::common_of<A...>;
  using Bits = std::make_unsigned_t<detail::element_of<Common>>;
  return detail::each<Common>([](auto x) { return sycl::popcount(Bits(~Bits(x) & (Bits(x) - 1))); },
                              a...);
}

template <class High, class Low, class T = detail::element_of<High>,
          class = std::enable_if_t<
              detail::is_integer<T> && sizeof(T) < 8 &&
              std::is_same_v<detail::element_of<Low>, detail::uint_of_size<sizeof(T)>>>>
auto upsample(const High &high, const Low &low) {
  using Bits = detail::uint_of_size<2 * sizeof(T)>;
  using Wide = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Bits>, Bits>;
  return detail::generate<detail::with_element<High, Wide>>([&](int i) {
    return Bits(detail::element_in(high, i)) << 8 * sizeof(T) | detail::element_in(low, i);
  });
}

} // namespace sycl

#endif
