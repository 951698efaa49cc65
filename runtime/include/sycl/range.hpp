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

/// The elements and operators of `Index`, which is a range or an id.
template <class Index, int N>
class index_array {
  static_assert(N >= 1 && N <= 3, "a range or an id has one, two or three dimensions");

public:
  static constexpr int dimensions = N;

  constexpr index_array() = default;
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
    for (int d = 0; d < N; ++d)
      if (element(a, d) != element(b, d))
        return false;
    return true;
  }
  template <class A, class B>
  friend constexpr if_index_operands<Index, A, B, bool> operator!=(const A &a, const B &b) {
    return !(a == b);
  }

#define KB_SYCL_BINARY(op)                                                                         \
  template <class A, class B>                                                                      \
  friend constexpr if_index_operands<Index, A, B> operator op(const A & a, const B & b) {          \
    Index result;                                                                                  \
    for (int d = 0; d < N; ++d)                                                                    \
      result[d] = element(a, d) op element(b, d);                                                  \
    return result;                                                                                 \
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

  std::size_t values_[N] = {};
};

} // namespace detail

template <int Dimensions = 1>
class range : public detail::index_array<range<Dimensions>, Dimensions> {
public:
  using detail::index_array<range, Dimensions>::index_array;

  constexpr std::size_t size() const {
    std::size_t product = 1;
    for (int d = 0; d < Dimensions; ++d)
      product *= this->get(d);
    return product;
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
  constexpr id(const range<Dimensions> &extent) {
    for (int d = 0; d < Dimensions; ++d)
      (*this)[d] = extent[d];
  }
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
  for (int d = 1; d < N; ++d)
    linear = linear * extent[d] + position[d];
  return linear;
}

/// The inverse of linear_id.
template <int N>
constexpr id<N> id_at(std::size_t linear, const range<N> &extent) {
  id<N> position;
  for (int d = N - 1; d > 0; --d) {
    position[d] = linear % extent[d];
    linear /= extent[d];
  }
  position[0] = linear;
  return position;
}

} // namespace detail
} // namespace sycl

#endif
