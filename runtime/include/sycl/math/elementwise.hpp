// What scalars, vec, its swizzles and marray have in common: functions apply to each element.
#ifndef KERNELBIND_SYCL_MATH_ELEMENTWISE_HPP
#define KERNELBIND_SYCL_MATH_ELEMENTWISE_HPP

#include <sycl/math/half.hpp>

#include <utility>

namespace sycl {

template <class T, int N>
class vec;
template <class T, std::size_t N>
class marray;

namespace detail {

namespace arrays {
template <class Vec, int... Indices>
class swizzled;
} // namespace arrays

/// Describes an operand. `with<U>` is the same kind of value with other elements, and `truth` is
/// the element type that a comparison gives.
template <class T>
struct shape {
  static constexpr int size = 0;
  using element = T;
  using type = T;
  using truth = bool;
  template <class U>
  using with = U;
};
template <class T, int N>
struct shape<vec<T, N>> {
  static constexpr int size = N;
  using element = T;
  using type = vec<T, N>;
  using truth = int_of_size<sizeof(T)>;
  template <class U>
  using with = vec<U, N>;
};
template <class T, std::size_t N>
struct shape<marray<T, N>> {
  static constexpr int size = N;
  using element = T;
  using type = marray<T, N>;
  using truth = bool;
  template <class U>
  using with = marray<U, N>;
};
template <class T, int N, int... Indices>
struct shape<arrays::swizzled<vec<T, N>, Indices...>> : shape<vec<T, sizeof...(Indices)>> {};

template <class T>
using element_of = typename shape<T>::element;
template <class T>
using value_of = typename shape<T>::type;
template <class T, class Element>
using with_element = typename shape<T>::template with<Element>;
template <class T>
using truth_of = with_element<T, typename shape<T>::truth>;

/// A null pointer to the type that two operands have in common. It points to void if there is none.
/// A scalar goes with any vector, but signed and unsigned scalars do not mix.
template <class A, class B>
constexpr auto common_pointer() {
  constexpr bool a_is_array = shape<A>::size > 0, b_is_array = shape<B>::size > 0;
  constexpr bool are_numbers =
      (std::is_arithmetic_v<A> || is_float<A>) && (std::is_arithmetic_v<B> || is_float<B>);
  if constexpr (std::is_same_v<A, B> || (a_is_array && std::is_convertible_v<B, element_of<A>>))
    return static_cast<A *>(nullptr);
  else if constexpr (b_is_array && std::is_convertible_v<A, element_of<B>>)
    return static_cast<B *>(nullptr);
  else if constexpr (are_numbers && (is_float<A> || is_float<B>))
    return static_cast<decltype(A() + B()) *>(nullptr);
  else if constexpr (are_numbers && std::is_signed_v<A> == std::is_signed_v<B>)
    return static_cast<std::common_type_t<A, B> *>(nullptr);
  else
    return static_cast<void *>(nullptr);
}

template <class... A>
struct common {
  using type = void;
};
template <class A>
struct common<A> {
  using type = value_of<A>;
};
template <class A, class B, class... Rest>
struct common<A, B, Rest...>
    : common<std::remove_pointer_t<decltype(common_pointer<value_of<A>, value_of<B>>())>, Rest...> {
};
template <class... A>
using common_of = typename common<A...>::type;

template <class T>
inline constexpr bool is_integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;
template <class T>
inline constexpr bool is_number = is_integer<T> || is_float<T>;

/// The common type of `Count` operands, if its elements are of that kind.
template <std::size_t Count, class... A>
using if_floats = std::enable_if_t<sizeof...(A) == Count && is_float<element_of<common_of<A...>>>,
                                   common_of<A...>>;
template <std::size_t Count, class... A>
using if_integers =
    std::enable_if_t<sizeof...(A) == Count && is_integer<element_of<common_of<A...>>>,
                     common_of<A...>>;
template <std::size_t Count, class... A>
using if_numbers = std::enable_if_t<sizeof...(A) == Count && is_number<element_of<common_of<A...>>>,
                                    common_of<A...>>;

/// A scalar stands for each element.
template <class A>
constexpr auto element_in(const A &operand, [[maybe_unused]] int index) {
  if constexpr (shape<A>::size == 0)
    return operand;
  else
    return operand[shape<A>::size == 1 ? 0 : index];
}

template <class Result, class F, int... I>
constexpr Result generate(std::integer_sequence<int, I...>, F element) {
  return Result{static_cast<element_of<Result>>(element(I))...}; // Braces keep the calls in order.
}

/// The scalar or array whose element `i` is `element(i)`. There is no loop, so that a kernel keeps
/// the elements in registers.
template <class Result, class F>
constexpr Result generate(F element) {
  constexpr int size = shape<Result>::size;
  return detail::generate<Result>(std::make_integer_sequence<int, size == 0 ? 1 : size>(), element);
}

/// Applies `function` to the operands' elements, each converted to the element type of Common.
template <class Common, class Result = Common, class F, class... A>
constexpr Result each(F function, const A &...operands) {
  using T = element_of<Common>;
  if constexpr (shape<Common>::size == 0)
    return static_cast<Result>(function(static_cast<computed_in<T>>(static_cast<T>(operands))...));
  else
    return detail::generate<Result>([&](int i) {
      return function(static_cast<computed_in<T>>(static_cast<T>(element_in(operands, i)))...);
    });
}

/// As `each`, for a test. True is -1 in a vec.
template <class Common, class F, class... A>
constexpr truth_of<Common> each_test(F test, const A &...operands) {
  constexpr int yes = std::is_same_v<typename shape<Common>::truth, bool> ? 1 : -1;
  return detail::each<Common, truth_of<Common>>([&](auto... x) { return test(x...) ? yes : 0; },
                                                operands...);
}

#ifdef __SYCL_DEVICE_ONLY__
template <class T, int N>
using opencl_vector = T __attribute__((ext_vector_type(N)));

template <class T>
inline constexpr bool has_opencl_vector = false;
template <class T, int N>
inline constexpr bool has_opencl_vector<vec<T, N>> =
    N != 1 && N != 3 && (is_integer<T> || std::is_floating_point_v<T>);
#endif

/// As `each`, but a device passes whole vectors, as hand-written code does: CPU drivers depend on
/// it.
template <class Common, class F, class... A>
constexpr Common each_or_whole(F function, const A &...operands) {
#ifdef __SYCL_DEVICE_ONLY__
  if constexpr (has_opencl_vector<Common>) {
    using Whole = opencl_vector<element_of<Common>, shape<Common>::size>;
    return sycl::bit_cast<Common>(function(sycl::bit_cast<Whole>(Common(operands))...));
  } else
#endif
    return detail::each<Common>(function, operands...);
}

} // namespace detail
} // namespace sycl

#endif
