// The function objects of reductions and scans, and their identities.
#ifndef KERNELBIND_SYCL_KERNEL_FUNCTIONAL_HPP
#define KERNELBIND_SYCL_KERNEL_FUNCTIONAL_HPP

#include <sycl/math/elementwise.hpp>

#include <functional>

namespace sycl {

using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::logical_and;
using std::logical_or;
using std::multiplies;
using std::plus;

#define KB_SYCL_EXTREME(name, takes_y)                                                             \
  template <class T = void>                                                                        \
  struct name {                                                                                    \
    constexpr T operator()(const T &a, const T &b) const {                                         \
      return detail::each<T>([](auto x, auto y) { return takes_y ? y : x; }, a, b);                \
    }                                                                                              \
  };                                                                                               \
  template <>                                                                                      \
  struct name<void> {                                                                              \
    template <class A, class B>                                                                    \
    constexpr auto operator()(const A &a, const B &b) const {                                      \
      using T = std::common_type_t<A, B>;                                                          \
      return name<T>()(static_cast<T>(a), static_cast<T>(b));                                      \
    }                                                                                              \
  };
KB_SYCL_EXTREME(minimum, y < x)
KB_SYCL_EXTREME(maximum, x < y)
#undef KB_SYCL_EXTREME

namespace detail {

template <template <class> class Kind, class Operation>
inline constexpr bool is_operation = false;
template <template <class> class Kind, class T>
inline constexpr bool is_operation<Kind, Kind<T>> = true;

/// Gives the identity for elements of type T, or nothing.
template <class Op, class T>
constexpr auto element_identity() {
  using limits = std::numeric_limits<T>;
  constexpr bool is_integral = std::is_integral_v<T>, is_bool = std::is_same_v<T, bool>;
  if constexpr (is_integral || is_float<T>) {
    if constexpr (is_operation<plus, Op> || (is_bool && is_operation<logical_or, Op>) ||
                  (is_integral && (is_operation<bit_or, Op> || is_operation<bit_xor, Op>)))
      return T(0);
    else if constexpr (is_operation<multiplies, Op> || (is_bool && is_operation<logical_and, Op>))
      return T(1);
    else if constexpr (is_integral && is_operation<bit_and, Op>)
      return T(-1);
    else if constexpr (is_operation<minimum, Op>)
      return is_integral ? limits::max() : limits::infinity();
    else if constexpr (is_operation<maximum, Op>)
      return is_integral ? limits::lowest() : T(-limits::infinity());
  }
}

template <class Op, class T, class = decltype(element_identity<Op, element_of<T>>())>
struct identity : std::true_type {
  struct holder {
    static constexpr T value = T(element_identity<Op, element_of<T>>());
  };
};
template <class Op, class T>
struct identity<Op, T, void> : std::false_type {
  struct holder {};
};

} // namespace detail

template <class Op, class T>
struct known_identity : detail::identity<std::remove_cv_t<Op>, std::remove_cv_t<T>>::holder {};
template <class Op, class T>
inline constexpr T known_identity_v = known_identity<Op, T>::value;

template <class Op, class T>
struct has_known_identity
    : std::bool_constant<detail::identity<std::remove_cv_t<Op>, std::remove_cv_t<T>>::value> {};
template <class Op, class T>
inline constexpr bool has_known_identity_v = has_known_identity<Op, T>::value;

} // namespace sycl

#endif
