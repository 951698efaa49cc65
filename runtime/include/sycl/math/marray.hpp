// An array of any size, with arithmetic on its elements.
#ifndef KERNELBIND_SYCL_MATH_MARRAY_HPP
#define KERNELBIND_SYCL_MATH_MARRAY_HPP

#include <sycl/math/arrays.hpp>

namespace sycl {

template <class T, std::size_t N>
class marray : public detail::arrays::storage<T, N, N, alignof(T)> {
  using base = detail::arrays::storage<T, N, N, alignof(T)>;

public:
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;

  using base::base;
  constexpr marray() = default;
  explicit constexpr marray(const T &value) : base(typename base::stored(), value) {}
  constexpr marray &operator=(const T &value) { return *this = marray(value); }

  constexpr T &operator[](std::size_t index) { return this->elements_[index]; }
  constexpr const T &operator[](std::size_t index) const { return this->elements_[index]; }
  constexpr iterator begin() { return this->elements_; }
  constexpr const_iterator begin() const { return this->elements_; }
  constexpr iterator end() { return begin() + N; }
  constexpr const_iterator end() const { return begin() + N; }
};
template <class T, class... U, class = std::enable_if_t<(std::is_same_v<T, U> && ...)>>
marray(T, U...) -> marray<T, sizeof...(U) + 1>;

} // namespace sycl

#endif
