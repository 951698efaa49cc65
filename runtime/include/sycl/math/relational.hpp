// The relational functions. They give bool for a scalar, and -1 or 0 in each element of a vec.
#ifndef KERNELBIND_SYCL_MATH_RELATIONAL_HPP
#define KERNELBIND_SYCL_MATH_RELATIONAL_HPP

#include <sycl/math/floating.hpp>

namespace sycl {
namespace detail {

// These read the bits, so that they also hold with -ffast-math.
template <class T>
constexpr uint_of_size<sizeof(T)> magnitude(T x) {
  return sycl::bit_cast<uint_of_size<sizeof(T)>>(x) << 1 >> 1;
}
template <class T>
inline constexpr auto infinite = magnitude(std::numeric_limits<T>::infinity());
template <class T>
constexpr bool is_nan(T x) {
  return magnitude(x) > infinite<T>;
}
template <class T>
constexpr bool top_bit(T x) {
  return sycl::bit_cast<int_of_size<sizeof(T)>>(x) < 0;
}

/// Whether an element counts as true: an marray has bool, and all else has its top bit.
template <class T>
constexpr bool is_set(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return x;
  else
    return top_bit(x);
}

template <class A, int... I>
constexpr int count_set(const A &a, std::integer_sequence<int, I...>) {
  return (0 + ... + is_set(element_in(a, I)));
}

template <class A>
using indices_of = std::make_integer_sequence<int, shape<A>::size ? shape<A>::size : 1>;

} // namespace detail

#define KB_SYCL_RELATION(name, count, test)                                                        \
  template <class... A>                                                                            \
  detail::truth_of<detail::if_floats<count, A...>> name(const A &...a) {                           \
    using Common = detail::common_of<A...>;                                                        \
    return detail::each_test<Common>([](KB_SYCL_PARAMETERS_##count) { return test; }, a...);       \
  }
KB_SYCL_RELATION(isequal, 2, x == y)
KB_SYCL_RELATION(isnotequal, 2, x != y)
KB_SYCL_RELATION(isgreater, 2, x > y)
KB_SYCL_RELATION(isgreaterequal, 2, x >= y)
KB_SYCL_RELATION(isless, 2, x < y)
KB_SYCL_RELATION(islessequal, 2, x <= y)
KB_SYCL_RELATION(islessgreater, 2, x<y || x> y)
KB_SYCL_RELATION(isordered, 2, !detail::is_nan(x) && !detail::is_nan(y))
KB_SYCL_RELATION(isunordered, 2, detail::is_nan(x) || detail::is_nan(y))
KB_SYCL_RELATION(isnan, 1, detail::is_nan(x))
KB_SYCL_RELATION(isinf, 1, detail::magnitude(x) == detail::infinite<decltype(x)>)
KB_SYCL_RELATION(isfinite, 1, detail::magnitude(x) < detail::infinite<decltype(x)>)
KB_SYCL_RELATION(isnormal, 1,
                 detail::magnitude(x) < detail::infinite<decltype(x)> &&
                     sycl::fabs(x) >= std::numeric_limits<detail::element_of<Common>>::min())
KB_SYCL_RELATION(signbit, 1, detail::top_bit(x))
#undef KB_SYCL_RELATION

template <class A>
std::enable_if_t<std::is_integral_v<detail::element_of<A>>, bool> any(const A &a) {
  return detail::count_set(a, detail::indices_of<A>()) > 0;
}
template <class A>
std::enable_if_t<std::is_integral_v<detail::element_of<A>>, bool> all(const A &a) {
  return detail::count_set(a, detail::indices_of<A>()) == int{detail::indices_of<A>::size()};
}

template <class... A>
detail::if_numbers<3, A...> bitselect(const A &...a) {
  using Common = detail::common_of<A...>;
  using T = detail::element_of<Common>;
  using Bits = detail::uint_of_size<sizeof(T)>;
  const auto one = [](Bits x, Bits y, Bits mask) {
    return sycl::bit_cast<T>(static_cast<Bits>((x & ~mask) | (y & mask)));
  };
  return detail::generate<Common>([&](int i) {
    return one(sycl::bit_cast<Bits>(static_cast<T>(detail::element_in(a, i)))...);
  });
}

template <class A, class B, class Choice>
detail::if_numbers<2, A, B> select(const A &a, const B &b, const Choice &choice) {
  using Common = detail::common_of<A, B>;
  using T = detail::element_of<Common>;
  static_assert(detail::shape<Choice>::size == detail::shape<Common>::size,
                "select takes a choice for each element");
  return detail::generate<Common>([&](int i) {
    const auto c = detail::element_in(choice, i);
    const bool takes_b = detail::shape<Choice>::size == 0 ? c != 0 : detail::is_set(c);
    return takes_b ? T(detail::element_in(b, i)) : T(detail::element_in(a, i));
  });
}

} // namespace sycl

#endif
