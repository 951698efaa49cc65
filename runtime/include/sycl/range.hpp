// Sizes of, and positions in, a space of one to three dimensions. The last one varies fastest.
#ifndef KERNELBIND_SYCL_RANGE_HPP
#define KERNELBIND_SYCL_RANGE_HPP

#include <cstddef>
#include <type_traits>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true>
class item;

namespace detail {

/// What an id or item of several dimensions converts to, in place of a number.
struct not_a_number;
template <int Dimensions>
using number_if_1d = std::conditional_t<Dimensions == 1, std::size_t, not_a_number>;

template <class Index, class T>
inline constexpr bool is_index_operand =
    std::is_class_v<T> ? std::is_convertible_v<T, Index>
                       : !std::is_floating_point_v<T> && std::is_convertible_v<T, std::size_t>;

/// Both operands are deduced, or `id<1>`'s conversions would make `i + 1` and `i * 0.5f` ambiguous.
template <class Index, class A, class B, class Result = Index>
using if_index_operands =
    std::enable_if_t<(std::is_same_v<A, Index> && is_index_operand<Index, B>) ||
                         (std::is_same_v<B, Index> && is_index_operand<Index, A>),
                     Result>;

/// The range or id whose element `d` is `element(d)`. Nothing here loops over dimensions, so that a
/// kernel keeps the elements in registers.
template <class Index, class F>
constexpr Index make_index(F element) {
  if constexpr (Index::dimensions == 1)
    return Index(element(0));
  else if constexpr (Index::dimensions == 2)
    return Index(element(0), element(1));
  else
    return Index(element(0), element(1), element(2));
}

/// The elements and operators of `Index`, which is a range or an id.
template <class Index, int N>
class index_array {
  static_assert(N >= 1 && N <= 3, "a range or an id has one, two or three dimensions");

public:
  static constexpr int dimensions = N;

  /// Names each element. For `{}` Clang makes a loop, which keeps a kernel's ids in memory.
  constexpr index_array() : index_array(make_index<Index>([](int) { return std::size_t{0}; })) {}
  template <int M = N, std::enable_if_t<M == 1, int> = 0>
  constexpr index_array(std::size_t dim0) : values_{dim0} {}
  template <int M = N, std::enable_if_t<M == 2, int> = 0>
  constexpr index_array(std::size_t dim0, std::size_t dim1) : values_{dim0, dim1} {}
  template <int M = N, std::enable_if_t<M == 3, int> = 0>
  constexpr index_array(std::size_t dim0, std::size_t dim1, std::size_t dim2)
      : values_{dim0, dim1, dim2} {}

  constexpr std::size_t get(int dimension) const { return values_[dimension]; }
  constexpr std::size_t &operator[](int dimension) { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const { return values_[dimension]; }

  template <class A, class B>
  friend constexpr if_index_operands<Index, A, B, bool> operator==(const A &a, const B &b) {
    return element(a, 0) == element(b, 0) && element(a, N / 2) == element(b, N / 2) &&
           element(a, N - 1) == element(b, N - 1);
  }
  template <class A, class B>
  friend constexpr if_index_operands<Index, A, B, bool> operator!=(const A &a, const B &b) {
    return !(a == b);
  }

#define KB_SYCL_BINARY(op)                                                                         \
  template <class A, class B>                                                                      \
  friend constexpr if_index_operands<Index, A, B> operator op(const A & a, const B & b) {          \
    return make_index<Index>(                                                                      \
        [&](int d) -> std::size_t { return element(a, d) op element(b, d); });                     \
  }
#define KB_SYCL_COMPOUND(op)                                                                       \
  KB_SYCL_BINARY(op)                                                                               \
  template <class B>                                                                               \
  friend constexpr std::enable_if_t<is_index_operand<Index, B>, Index &> operator op##=(           \
      Index & a, const B & b) {                                                                    \
    return a = a op b;                                                                             \
  }
  KB_SYCL_COMPOUND(+)
  KB_SYCL_COMPOUND(-)
  KB_SYCL_COMPOUND(*)
  KB_SYCL_COMPOUND(/)
  KB_SYCL_COMPOUND(%)
  KB_SYCL_COMPOUND(<<)
  KB_SYCL_COMPOUND(>>)
  KB_SYCL_COMPOUND(&)
  KB_SYCL_COMPOUND(|)
  KB_SYCL_COMPOUND(^)
  KB_SYCL_BINARY(&&)
  KB_SYCL_BINARY(||)
  KB_SYCL_BINARY(<)
  KB_SYCL_BINARY(>)
  KB_SYCL_BINARY(<=)
  KB_SYCL_BINARY(>=)
#undef KB_SYCL_COMPOUND
#undef KB_SYCL_BINARY

  friend constexpr Index operator+(const Index &a) { return a; }
  friend constexpr Index operator-(const Index &a) { return 0 - a; }
  friend constexpr Index &operator++(Index &a) { return a += 1; }
  friend constexpr Index &operator--(Index &a) { return a -= 1; }
  friend constexpr Index operator++(Index &a, int) { return ++a - 1; }
  friend constexpr Index operator--(Index &a, int) { return --a + 1; }

private:
  template <class T>
  static constexpr std::size_t element(const T &operand, [[maybe_unused]] int dimension) {
    if constexpr (std::is_class_v<T>) {
      const Index index = operand;
      return index[dimension];
    } else {
      return static_cast<std::size_t>(operand);
    }
  }

  std::size_t values_[N];
};

} // namespace detail

template <int Dimensions = 1>
class range : public detail::index_array<range<Dimensions>, Dimensions> {
public:
  using detail::index_array<range, Dimensions>::index_array;

  constexpr std::size_t size() const {
    return this->get(0) * (Dimensions > 1 ? this->get(1) : 1) * (Dimensions > 2 ? this->get(2) : 1);
  }
};
range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

template <int Dimensions = 1>
class id : public detail::index_array<id<Dimensions>, Dimensions> {
public:
  using detail::index_array<id, Dimensions>::index_array;
  constexpr id() = default;
  constexpr id(const range<Dimensions> &extent)
      : id(detail::make_index<id>([&](int d) { return extent[d]; })) {}
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset> &work_item) : id(work_item.get_id()) {}

  constexpr operator detail::number_if_1d<Dimensions>() const { return this->get(0); }
};
id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

/// A global range, divided into work-groups of the local range.
template <int Dimensions = 1>
class nd_range {
public:
  static constexpr int dimensions = Dimensions;

  constexpr nd_range(range<Dimensions> global, range<Dimensions> local, id<Dimensions> offset = {})
      : global_(global), local_(local), offset_(offset) {}

  constexpr range<Dimensions> get_global_range() const { return global_; }
  constexpr range<Dimensions> get_local_range() const { return local_; }
  constexpr range<Dimensions> get_group_range() const { return global_ / local_; }
  constexpr id<Dimensions> get_offset() const { return offset_; }
  constexpr range<Dimensions> get_global() const { return global_; }
  constexpr range<Dimensions> get_local() const { return local_; }
  constexpr range<Dimensions> get_group() const { return get_group_range(); }

  friend constexpr bool operator==(const nd_range &a, const nd_range &b) {
    return a.global_ == b.global_ && a.local_ == b.local_ && a.offset_ == b.offset_;
  }
  friend constexpr bool operator!=(const nd_range &a, const nd_range &b) { return !(a == b); }

private:
  range<Dimensions> global_;
  range<Dimensions> local_;
  id<Dimensions> offset_;
};

namespace detail {

/// How many positions of `extent` come before `position`.
template <int N>
constexpr std::size_t linear_id(const id<N> &position, const range<N> &extent) {
  std::size_t linear = position[0];
  if constexpr (N > 1)
    linear = linear * extent[1] + position[1];
  if constexpr (N > 2)
    linear = linear * extent[2] + position[2];
  return linear;
}

/// The inverse of linear_id.
template <int N>
constexpr id<N> id_at(std::size_t linear, const range<N> &extent) {
  if constexpr (N == 1)
    return linear;
  else if constexpr (N == 2)
    return {linear / extent[1], linear % extent[1]};
  else
    return {linear / extent[2] / extent[1], linear / extent[2] % extent[1], linear % extent[2]};
}

} // namespace detail
} // namespace sycl

#endif
