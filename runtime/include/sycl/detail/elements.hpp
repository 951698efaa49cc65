// What all accessors share: subscripts, sizes and iterators.
#ifndef KERNELBIND_SYCL_DETAIL_ELEMENTS_HPP
#define KERNELBIND_SYCL_DETAIL_ELEMENTS_HPP

#include <sycl/access.hpp>
#include <sycl/property.hpp>
#include <sycl/range.hpp>

#include <cstdint>
#include <iterator>

namespace sycl {

template <class T, access::address_space Space, access::decorated Decorated>
class multi_ptr;
template <class T, access::address_space Space>
class atomic;

namespace detail {

/// An accessor of no dimensions is one of a single element.
constexpr int at_least_one(int dimensions) { return dimensions == 0 ? 1 : dimensions; }

/// The part of a buffer that an accessor covers.
template <int N>
struct window {
  range<N> whole, size;
  id<N> offset;

  constexpr std::size_t index_of(const id<N> &position) const {
    return linear_id(position + offset, whole);
  }
};

/// Goes through a window of several dimensions, row by row.
template <class T, int N>
class window_iterator {
  using self = window_iterator;

public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T *;
  using reference = T &;

  window_iterator() = default;
  window_iterator(T *data, const window<N> &part, difference_type position = 0)
      : data_(data), part_(part), position_(position) {}
  operator window_iterator<const T, N>() const { return {data_, part_, position_}; }

  T &operator[](difference_type step) const {
    return data_[part_.index_of(id_at(static_cast<std::size_t>(position_ + step), part_.size))];
  }
  T &operator*() const { return (*this)[0]; }
  T *operator->() const { return &**this; }

  self &operator+=(difference_type step) {
    position_ += step;
    return *this;
  }
  self &operator-=(difference_type step) { return *this += -step; }
  self &operator++() { return *this += 1; }
  self &operator--() { return *this -= 1; }
  self operator++(int) { return ++*this - 1; }
  self operator--(int) { return --*this + 1; }
  friend self operator+(self from, difference_type step) { return from += step; }
  friend self operator+(difference_type step, self from) { return from += step; }
  friend self operator-(self from, difference_type step) { return from -= step; }
  friend difference_type operator-(const self &a, const self &b) {
    return a.position_ - b.position_;
  }
  friend bool operator==(const self &a, const self &b) { return a - b == 0; }
  friend bool operator!=(const self &a, const self &b) { return a - b != 0; }
  friend bool operator<(const self &a, const self &b) { return a - b < 0; }
  friend bool operator>(const self &a, const self &b) { return a - b > 0; }
  friend bool operator<=(const self &a, const self &b) { return a - b <= 0; }
  friend bool operator>=(const self &a, const self &b) { return a - b >= 0; }

private:
  T *data_ = nullptr;
  window<N> part_;
  difference_type position_ = 0;
};

/// Makes what a subscript gives: an element, or for access_mode::atomic a sycl::atomic of it.
template <class Reference>
struct element_at {
  static Reference of(std::remove_reference_t<Reference> *element) { return *element; }
};
template <class T, access::address_space Space>
struct element_at<atomic<T, Space>> {
  static atomic<T, Space> of(T *element) {
    return atomic<T, Space>(multi_ptr<T, Space, access::decorated::legacy>(element));
  }
};

/// The result of `accessor[i]`, which takes the subscripts from number `Next` on.
template <class T, class Reference, int N, int Next>
struct subscript {
  T *data;
  window<N> part;
  id<N> position;

  decltype(auto) operator[](std::size_t index) const {
    id<N> longer = position;
    longer[Next] = index;
    if constexpr (Next + 1 < N)
      return subscript<T, Reference, N, Next + 1>{data, part, longer};
    else
      return element_at<Reference>::of(data + part.index_of(longer));
  }
};

struct not_an_element;

/// `Self` has `data()`, the start of the whole buffer, and `part()`, its window.
template <class Self, class T, int Dimensions, class Reference = T &>
class elements {
  static constexpr int N = at_least_one(Dimensions);
  template <class U>
  using iterator_of = std::conditional_t<N == 1, U *, window_iterator<U, N>>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = iterator_of<T>;
  using const_iterator = iterator_of<const T>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  range<N> get_range() const { return self().part().size; }
  size_type size() const noexcept { return get_range().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return SIZE_MAX / sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  size_type get_count() const { return size(); }
  size_type get_size() const { return byte_size(); }

  /// Positions count from the accessor's offset.
  template <int D = Dimensions, only_if<(D > 0)> = 0>
  Reference operator[](id<N> position) const {
    return element_at<Reference>::of(self().data() + self().part().index_of(position));
  }
  template <int D = Dimensions, only_if<(D > 1)> = 0>
  auto operator[](std::size_t index) const {
    return subscript<T, Reference, N, 0>{self().data(), self().part(), {}}[index];
  }

  operator std::conditional_t<Dimensions == 0, Reference, not_an_element>() const {
    return element_at<Reference>::of(self().data());
  }
  template <int D = Dimensions, only_if<D == 0 && !std::is_const_v<T>> = 0>
  const Self &operator=(const T &value) const { // NOLINT(misc-unconventional-assign-operator)
    *self().data() = value;
    return self();
  }

  iterator begin() const noexcept {
    if constexpr (N == 1)
      return self().data() + self().part().offset[0];
    else
      return {self().data(), self().part()};
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

private:
  const Self &self() const { return static_cast<const Self &>(*this); }
};

} // namespace detail
} // namespace sycl

#endif
