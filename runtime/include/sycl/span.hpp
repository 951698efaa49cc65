// A view of consecutive elements. It is the same class in C++17 and C++20, so that sources of both
// can be linked.
#ifndef KERNELBIND_SYCL_SPAN_HPP
#define KERNELBIND_SYCL_SPAN_HPP

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <class T, std::size_t Extent = dynamic_extent>
class span {
public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T *;
  using reference = T &;
  using iterator = T *;
  static constexpr size_type extent = Extent;

  constexpr span() = default;
  constexpr span(T *first, size_type count) : data_(first), size_(count) {}
  template <class Container,
            class U = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>,
            class = std::enable_if_t<std::is_convertible_v<U (*)[], T (*)[]>>>
  constexpr span(Container &&elements)
      : span(std::data(elements), std::size(elements)) {
  } // NOLINT(bugprone-forwarding-reference-overload): it copies a span too.

  constexpr T *data() const noexcept { return data_; }
  constexpr size_type size() const noexcept { return size_; }
  constexpr size_type size_bytes() const noexcept { return size_ * sizeof(T); }
  constexpr bool empty() const noexcept { return size_ == 0; }
  constexpr T &operator[](size_type index) const { return data_[index]; }
  constexpr T &front() const { return data_[0]; }
  constexpr T &back() const { return data_[size_ - 1]; }
  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size_; }
  constexpr span<T> first(size_type count) const { return {data_, count}; }
  constexpr span<T> last(size_type count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size_ - offset : count};
  }

private:
  T *data_ = nullptr;
  size_type size_ = 0;
};
template <class T>
span(T *, std::size_t) -> span<T>;
template <class T, std::size_t N>
span(T (&)[N]) -> span<T, N>;
template <class Container>
span(Container &elements) -> span<std::remove_pointer_t<decltype(elements.data())>>;

} // namespace sycl

#endif
