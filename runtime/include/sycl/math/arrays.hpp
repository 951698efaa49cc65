// The operators and the storage of vec and marray.
#ifndef KERNELBIND_SYCL_MATH_ARRAYS_HPP
#define KERNELBIND_SYCL_MATH_ARRAYS_HPP

#include <sycl/math/elementwise.hpp>

/// Argument-dependent lookup finds these operators through the base classes of vec and marray.
namespace sycl::detail::arrays {

template <class A, class B>
using if_arrays =
    typename std::enable_if_t<(shape<A>::size > 0 || shape<B>::size > 0), common<A, B>>::type;
template <class A, class B = A>
using operation = std::enable_if_t<!std::is_void_v<if_arrays<A, B>>, if_arrays<A, B>>;

/// `A` is deduced from a forwarding reference, because a swizzle is assigned to as a temporary.
template <class A, class B = element_of<std::decay_t<A>>>
using assignment =
    std::enable_if_t<std::is_same_v<operation<std::decay_t<A>, B>, value_of<std::decay_t<A>>>,
                     A &&>;

#define KB_SYCL_OPERATOR(op, apply, expression)                                                    \
  template <class A, class B>                                                                      \
  constexpr operation<A, B> operator op(const A & a, const B & b) {                                \
    return detail::apply<operation<A, B>>([](auto x, auto y) { return expression; }, a, b);        \
  }                                                                                                \
  template <class A, class B>                                                                      \
  constexpr assignment<A, B> operator op##=(A && a, const B & b) {                                 \
    a = a op b;                                                                                    \
    return static_cast<A &&>(a);                                                                   \
  }
KB_SYCL_OPERATOR(+, each_or_whole, x + y)
KB_SYCL_OPERATOR(-, each_or_whole, x - y)
KB_SYCL_OPERATOR(*, each_or_whole, x *y)
KB_SYCL_OPERATOR(/, each_or_whole, x / y)
KB_SYCL_OPERATOR(%, each_or_whole, x % y)
KB_SYCL_OPERATOR(&, each_or_whole, x &y)
KB_SYCL_OPERATOR(|, each_or_whole, x | y)
KB_SYCL_OPERATOR(^, each_or_whole, x ^ y)
// Scalars are promoted before a shift, and OpenCL C's vectors are not.
KB_SYCL_OPERATOR(<<, each, x << y)
KB_SYCL_OPERATOR(>>, each, x >> y)
#undef KB_SYCL_OPERATOR

#define KB_SYCL_COMPARISON(op)                                                                     \
  template <class A, class B>                                                                      \
  constexpr truth_of<operation<A, B>> operator op(const A & a, const B & b) {                      \
    return detail::each_test<operation<A, B>>([](auto x, auto y) { return x op y; }, a, b);        \
  }
KB_SYCL_COMPARISON(==)
KB_SYCL_COMPARISON(!=)
KB_SYCL_COMPARISON(<)
KB_SYCL_COMPARISON(>)
KB_SYCL_COMPARISON(<=)
KB_SYCL_COMPARISON(>=)
KB_SYCL_COMPARISON(&&)
KB_SYCL_COMPARISON(||)
#undef KB_SYCL_COMPARISON

template <class A>
constexpr operation<A> operator+(const A &a) {
  return a;
}
template <class A>
constexpr operation<A> operator-(const A &a) {
  return detail::each_or_whole<operation<A>>([](auto x) { return -x; }, a);
}
template <class A>
constexpr operation<A> operator~(const A &a) {
  return detail::each_or_whole<operation<A>>([](auto x) { return ~x; }, a);
}
template <class A>
constexpr truth_of<operation<A>> operator!(const A &a) {
  return a == element_of<A>();
}
template <class A>
constexpr assignment<A> operator++(A &&a) {
  return static_cast<A &&>(a) += 1;
}
template <class A>
constexpr assignment<A> operator--(A &&a) {
  return static_cast<A &&>(a) -= 1;
}
template <class A>
constexpr operation<std::decay_t<A>> operator++(A &&a, int) {
  const operation<std::decay_t<A>> before = a;
  ++a;
  return before;
}
template <class A>
constexpr operation<std::decay_t<A>> operator--(A &&a, int) {
  const operation<std::decay_t<A>> before = a;
  --a;
  return before;
}

/// How many elements an argument gives to an array of T; too many if it does not fit there.
template <class T, class A>
inline constexpr int elements_from =
    shape<A>::size > 0 && std::is_same_v<element_of<A>, T> ? shape<A>::size
    : std::is_convertible_v<A, T>                          ? 1
                                                           : 1 << 20;

/// What an array of several elements converts to, in place of a scalar.
struct not_a_scalar;

/// The elements of a vec or an marray, of which the first N count.
template <class T, int N, int Stored, std::size_t Alignment>
class alignas(Alignment) storage {
public:
  using value_type = T;

  constexpr storage() : storage(stored(), T()) {}
  template <class... A, std::enable_if_t<(sizeof...(A) > 1 || (shape<A>::size + ... + 0) > 1) &&
                                             (elements_from<T, A> + ... + 0) == N,
                                         int> = 0>
  constexpr storage(const A &...parts) : storage() {
    int next = 0;
    (put(next, parts, std::make_integer_sequence<int, elements_from<T, A>>()), ...);
  }

  static constexpr std::size_t size() noexcept { return N; }
  constexpr operator std::conditional_t<N == 1, T, not_a_scalar>() const { return elements_[0]; }

protected:
  using stored = std::make_integer_sequence<int, Stored>;

  /// Names each element. For `{}` Clang makes a loop, which keeps a kernel's vectors in memory.
  template <int... I>
  constexpr storage(std::integer_sequence<int, I...>, const T &value)
      : elements_{(static_cast<void>(I), value)...} {}

  T elements_[Stored];

private:
  template <class A, int... I>
  constexpr void put(int &next, const A &part, std::integer_sequence<int, I...>) {
    ((elements_[next++] = static_cast<T>(element_in(part, I))), ...);
  }
};

} // namespace sycl::detail::arrays

#endif
