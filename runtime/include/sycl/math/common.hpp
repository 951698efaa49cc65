// The common and the geometric functions.
#ifndef KERNELBIND_SYCL_MATH_COMMON_HPP
#define KERNELBIND_SYCL_MATH_COMMON_HPP

#include <sycl/math/floating.hpp>

KB_SYCL_FLOAT_FUNCTION(degrees, 1, x * (180 / detail::host::pi))
KB_SYCL_FLOAT_FUNCTION(radians, 1, x *(detail::host::pi / 180))
KB_SYCL_FLOAT_FUNCTION(mix, 3, x + (y - x) * z)
KB_SYCL_FLOAT_FUNCTION(step, 2, y < x ? 0 : 1)
KB_SYCL_FLOAT_FUNCTION(sign, 1, x > 0 ? 1 : x < 0 ? -1 : std::isnan(x) ? 0 : x)

namespace kb_opencl {
KB_SYCL_BUILTIN(length, const)
KB_SYCL_BUILTIN(normalize, const)
} // namespace kb_opencl

namespace sycl {

template <class... A>
detail::if_numbers<2, A...> min(const A &...a) {
  return detail::each<detail::common_of<A...>>([](auto x, auto y) { return y < x ? y : x; }, a...);
}
template <class... A>
detail::if_numbers<2, A...> max(const A &...a) {
  return detail::each<detail::common_of<A...>>([](auto x, auto y) { return x < y ? y : x; }, a...);
}
template <class... A>
detail::if_numbers<3, A...> clamp(const A &...a) {
  const auto one = [](auto x, auto low, auto high) {
    if constexpr (std::is_integral_v<decltype(x)>)
      return sycl::min(sycl::max(x, low), high);
    else
      return sycl::fmin(sycl::fmax(x, low), high);
  };
  return detail::each<detail::common_of<A...>>(one, a...);
}

// These are more specialised than std::min and its like, which would take vectors too.
template <class T, int N>
vec<T, N> min(const vec<T, N> &x, const vec<T, N> &y) {
  return sycl::min<vec<T, N>, vec<T, N>>(x, y);
}
template <class T, int N>
vec<T, N> max(const vec<T, N> &x, const vec<T, N> &y) {
  return sycl::max<vec<T, N>, vec<T, N>>(x, y);
}
template <class T, int N>
vec<T, N> clamp(const vec<T, N> &x, const vec<T, N> &low, const vec<T, N> &high) {
  return sycl::clamp<vec<T, N>, vec<T, N>>(x, low, high);
}

template <class... A>
detail::if_floats<3, A...> smoothstep(const A &...a) {
  const auto one = [](auto low, auto high, auto x) {
    const auto t = sycl::clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
  };
  return detail::each<detail::common_of<A...>>(one, a...);
}

namespace detail {

/// A scalar, or a point of two to four dimensions.
template <std::size_t Count, class... A>
using if_points = std::enable_if_t<shape<if_floats<Count, A...>>::size <= 4, common_of<A...>>;

/// The geometric functions of `P`, in the type that its elements are computed in.
template <class P, class = std::make_integer_sequence < int,
          shape<P>::size ? shape<P>::size : 1 >> struct geometry;
template <class P, int... I>
struct geometry<P, std::integer_sequence<int, I...>> {
  using T = computed_in<element_of<P>>;

  static T dot(const P &p, const P &q) {
    return (... + (T(element_in(p, I)) * T(element_in(q, I))));
  }

#ifdef __SYCL_DEVICE_ONLY__
  using point = std::conditional_t<sizeof...(I) == 1, T, opencl_vector<T, sizeof...(I)>>;

  static T length(const P &p) { return kb_opencl::length<T>(point{T(element_in(p, I))...}); }
  static P normalize(const P &p) {
    const point unit = kb_opencl::normalize<point>(point{T(element_in(p, I))...});
    if constexpr (sizeof...(I) == 1)
      return P(unit);
    else
      return P(unit[I]...);
  }
#else
  static T length(const P &p) {
    T result = 0;
    ((result = std::hypot(result, T(element_in(p, I)))), ...);
    return result;
  }
  static P normalize(const P &p) {
    const T size = length(p);
    if (std::isinf(size) && (std::isinf(T(element_in(p, I))) || ...))
      return normalize(
          detail::each<P>([](T x) { return std::isinf(x) ? std::copysign(T(1), x) : 0 * x; }, p));
    if (std::isinf(size))
      return normalize(p / 4);
    return size == 0 ? p : detail::each<P>([&](T x) { return x / size; }, p);
  }
#endif
};

} // namespace detail

template <class A, class B>
detail::element_of<detail::if_points<2, A, B>> dot(const A &p, const B &q) {
  using P = detail::common_of<A, B>;
  return detail::geometry<P>::dot(p, q);
}
template <class A>
detail::element_of<detail::if_points<1, A>> length(const A &p) {
  return detail::geometry<detail::value_of<A>>::length(p);
}
template <class... A>
detail::element_of<detail::if_points<2, A...>> distance(const A &...points) {
  return sycl::length((points - ...));
}
template <class A>
detail::if_points<1, A> normalize(const A &p) {
  return detail::geometry<detail::value_of<A>>::normalize(p);
}

/// More specialised than std::distance.
template <class T, int N>
detail::element_of<detail::if_points<1, vec<T, N>>> distance(const vec<T, N> &p,
                                                             const vec<T, N> &q) {
  return sycl::length(p - q);
}

template <class A, class B, class P = detail::if_points<2, A, B>>
std::enable_if_t<detail::shape<P>::size >= 3, P> cross(const A &p, const B &q) {
  using T = detail::computed_in<detail::element_of<P>>;
  return detail::generate<P>([&](int i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    return i == 3 ? T(0) : T(p[j]) * T(q[k]) - T(p[k]) * T(q[j]);
  });
}

template <class A>
detail::element_of<detail::if_points<1, A>> fast_length(const A &p) {
  return half_precision::sqrt(sycl::dot(p, p));
}
template <class A, class B>
detail::element_of<detail::if_points<2, A, B>> fast_distance(const A &p, const B &q) {
  return sycl::fast_length(p - q);
}
template <class A>
detail::if_points<1, A> fast_normalize(const A &p) {
  const auto square = sycl::dot(p, p);
  return square == 0 ? +p : p * half_precision::rsqrt(square);
}

} // namespace sycl

#endif
