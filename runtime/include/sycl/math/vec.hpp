// Short vectors with OpenCL C's layout, and their swizzles.
#ifndef KERNELBIND_SYCL_MATH_VEC_HPP
#define KERNELBIND_SYCL_MATH_VEC_HPP

#include <sycl/math/arrays.hpp>
#include <sycl/math/rounding.hpp>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3, r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7, s8 = 8,
                       s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

namespace detail::arrays {

constexpr int padded(int size) { return size == 3 ? 4 : size; }

/// The members that a vec and a swizzle share. `Self` has operator[] and swizzle().
template <class Self, class T, int N>
class vector_members {
public:
  using element_type = T;

  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * padded(N); }
  static constexpr std::size_t get_size() { return byte_size(); }
  static constexpr std::size_t get_count() { return N; }

  template <class To, rounding_mode Mode = rounding_mode::automatic>
  vec<To, N> convert() const {
    return detail::each<vec<T, N>, vec<To, N>>([](auto v) { return detail::convert<To, Mode>(v); },
                                               self());
  }
  template <class To>
  To as() const {
    return sycl::bit_cast<To>(vec<T, N>(self()));
  }

  /// `offset` counts vectors of N elements, without padding.
  template <class Pointer>
  void load(std::size_t offset, Pointer from) {
    self() = detail::generate<vec<T, N>>([&](int i) { return from[offset * N + i]; });
  }
  template <class Pointer>
  void store(std::size_t offset, Pointer to) const {
    store(&to[offset * N], std::make_integer_sequence<int, N>());
  }

#define KB_SYCL_MEMBER(name, ...)                                                                  \
  constexpr decltype(auto) name() & { return __VA_ARGS__; }                                        \
  constexpr decltype(auto) name() const & { return __VA_ARGS__; }
#define KB_SYCL_ELEMENT(name) KB_SYCL_MEMBER(name, self()[checked<elem::name>()])
#define KB_SYCL_ELEMENTS(a, b, c, d)                                                               \
  KB_SYCL_ELEMENT(a) KB_SYCL_ELEMENT(b) KB_SYCL_ELEMENT(c) KB_SYCL_ELEMENT(d)
  KB_SYCL_ELEMENTS(x, y, z, w)
  KB_SYCL_ELEMENTS(r, g, b, a)
  KB_SYCL_ELEMENTS(s0, s1, s2, s3)
  KB_SYCL_ELEMENTS(s4, s5, s6, s7)
  KB_SYCL_ELEMENTS(s8, s9, sA, sB)
  KB_SYCL_ELEMENTS(sC, sD, sE, sF)
  KB_SYCL_MEMBER(lo, half_of<0, 1>(self(), halves()))
  KB_SYCL_MEMBER(hi, half_of<padded(N) / 2, 1>(self(), halves()))
  KB_SYCL_MEMBER(even, half_of<0, 2>(self(), halves()))
  KB_SYCL_MEMBER(odd, half_of<1, 2>(self(), halves()))

#ifdef SYCL_SIMPLE_SWIZZLES
  // Each level adds a letter of (p, q, r, s) to a name, and its index to a list.
#define KB_SYCL_SWIZZLE(name, ...) KB_SYCL_MEMBER(name, self().template swizzle<__VA_ARGS__>())
#define KB_SYCL_LAST(p, q, r, s, name, ...)                                                        \
  KB_SYCL_SWIZZLE(name##p, __VA_ARGS__, 0)                                                         \
  KB_SYCL_SWIZZLE(name##q, __VA_ARGS__, 1)                                                         \
  KB_SYCL_SWIZZLE(name##r, __VA_ARGS__, 2) KB_SYCL_SWIZZLE(name##s, __VA_ARGS__, 3)
#define KB_SYCL_THIRD(p, q, r, s, name, ...)                                                       \
  KB_SYCL_LAST(p, q, r, s, name, __VA_ARGS__)                                                      \
  KB_SYCL_LAST(p, q, r, s, name##p, __VA_ARGS__, 0)                                                \
  KB_SYCL_LAST(p, q, r, s, name##q, __VA_ARGS__, 1)                                                \
  KB_SYCL_LAST(p, q, r, s, name##r, __VA_ARGS__, 2)                                                \
  KB_SYCL_LAST(p, q, r, s, name##s, __VA_ARGS__, 3)
#define KB_SYCL_SECOND(p, q, r, s, name, index)                                                    \
  KB_SYCL_LAST(p, q, r, s, name, index)                                                            \
  KB_SYCL_THIRD(p, q, r, s, name##p, index, 0)                                                     \
  KB_SYCL_THIRD(p, q, r, s, name##q, index, 1)                                                     \
  KB_SYCL_THIRD(p, q, r, s, name##r, index, 2) KB_SYCL_THIRD(p, q, r, s, name##s, index, 3)
#define KB_SYCL_FIRST(p, q, r, s)                                                                  \
  KB_SYCL_SECOND(p, q, r, s, p, 0)                                                                 \
  KB_SYCL_SECOND(p, q, r, s, q, 1) KB_SYCL_SECOND(p, q, r, s, r, 2) KB_SYCL_SECOND(p, q, r, s, s, 3)
  KB_SYCL_FIRST(x, y, z, w)
  KB_SYCL_FIRST(r, g, b, a)
#undef KB_SYCL_FIRST
#undef KB_SYCL_SECOND
#undef KB_SYCL_THIRD
#undef KB_SYCL_LAST
#undef KB_SYCL_SWIZZLE
#endif
#undef KB_SYCL_ELEMENTS
#undef KB_SYCL_ELEMENT
#undef KB_SYCL_MEMBER

protected:
  template <int Index>
  static constexpr int checked() {
    static_assert(Index >= 0 && Index < N, "the vector has no such element");
    return Index;
  }

private:
  using halves = std::make_integer_sequence<int, padded(N) / 2>;

  constexpr Self &self() { return static_cast<Self &>(*this); }
  constexpr const Self &self() const { return static_cast<const Self &>(*this); }

  template <int... I>
  void store(T *to, std::integer_sequence<int, I...>) const {
    ((to[I] = self()[I]), ...);
  }

  /// The fourth of three elements is undefined, so the third stands in for it.
  template <int First, int Step, class Whole, int... I>
  static constexpr auto half_of(Whole &whole, std::integer_sequence<int, I...>) {
    if constexpr (N == 3 && First > 0)
      return vec<T, 2>(whole[First], whole[2]);
    else
      return whole.template swizzle<(First + I * Step)...>();
  }
};

/// Refers to some elements of a vec, for reading and for assignment.
template <class Vec, int... Indices>
class swizzled
    : public vector_members<swizzled<Vec, Indices...>, element_of<Vec>, sizeof...(Indices)> {
  using T = element_of<Vec>;
  using value = vec<T, sizeof...(Indices)>;

public:
  using value_type = T;

  explicit constexpr swizzled(Vec &whole) : whole_(&whole) {}
  swizzled(const swizzled &) = default;

  static constexpr std::size_t size() noexcept { return sizeof...(Indices); }
  constexpr T &operator[](int index) const { return (*whole_)[position(index)]; }
  constexpr operator std::conditional_t<sizeof...(Indices) == 1, T, not_a_scalar>() const {
    return (*this)[0];
  }

  template <int... I>
  constexpr auto swizzle() const {
    return swizzled<Vec, position(swizzled::template checked<I>())...>(*whole_);
  }

  /// The source is copied first, as it may refer to the same elements.
  template <class Source, class = std::enable_if_t<std::is_constructible_v<value, Source>>>
  constexpr const swizzled &operator=(const Source &source) const {
    static_assert((0 + ... + (1 << Indices)) == (0 | ... | (1 << Indices)),
                  "a swizzle that repeats an element cannot be assigned to");
    const value copy(source);
    int next = 0;
    (((*whole_)[Indices] = copy[next++]), ...);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns elements, from a copy.
  constexpr const swizzled &operator=(const swizzled &source) const {
    return *this = value(source);
  }

private:
  static constexpr int position(int index) {
    int found = 0, next = 0;
    ((found = next++ == index ? Indices : found), ...);
    return found;
  }

  Vec *whole_;
};

template <class T, int N>
using vec_storage = storage<T, N, padded(N), sizeof(T) * padded(N)>;

} // namespace detail::arrays

template <class T, int N>
class vec : public detail::arrays::vec_storage<T, N>,
            public detail::arrays::vector_members<vec<T, N>, T, N> {
  static_assert(N == 1 || N == 2 || N == 3 || N == 4 || N == 8 || N == 16,
                "a vec has 1, 2, 3, 4, 8 or 16 elements");
  using base = detail::arrays::vec_storage<T, N>;

public:
  using base::base;
  constexpr vec() = default;
  template <int M = N, std::enable_if_t<M != 1, int> = 0>
  explicit constexpr vec(const T &value) : base(typename base::stored(), value) {}
  template <int M = N, std::enable_if_t<M == 1, long> = 0>
  constexpr vec(const T &value) : base(typename base::stored(), value) {}

  template <class U, class = std::enable_if_t<std::is_convertible_v<U, T>>>
  constexpr vec &operator=(const U &value) {
    return *this = vec(static_cast<T>(value));
  }

  constexpr T &operator[](int index) { return this->elements_[index]; }
  constexpr const T &operator[](int index) const { return this->elements_[index]; }

  template <int... I>
  constexpr auto swizzle() & {
    return detail::arrays::swizzled<vec, vec::template checked<I>()...>(*this);
  }
  /// A copy, which may outlive a temporary.
  template <int... I>
  constexpr vec<T, sizeof...(I)> swizzle() const & {
    return {(*this)[vec::template checked<I>()]...};
  }
};
template <class T, class... U, class = std::enable_if_t<(std::is_same_v<T, U> && ...)>>
vec(T, U...) -> vec<T, sizeof...(U) + 1>;

} // namespace sycl

#endif
