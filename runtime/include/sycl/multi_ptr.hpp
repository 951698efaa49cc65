// A pointer that names its address space. It holds a plain pointer: kernelbind works out the
// address space of each pointer in a kernel by itself.
#ifndef KERNELBIND_SYCL_MULTI_PTR_HPP
#define KERNELBIND_SYCL_MULTI_PTR_HPP

#include <sycl/access.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sycl {

template <class T, access::address_space Space,
          access::decorated Decorated = access::decorated::legacy>
class multi_ptr {
  static constexpr bool is_legacy = Decorated == access::decorated::legacy;

public:
  static constexpr bool is_decorated = Decorated == access::decorated::yes;
  static constexpr access::address_space address_space = Space;
  using value_type = T;
  using element_type = T;
  using pointer = T *;
  using reference = std::add_lvalue_reference_t<T>;
  using pointer_t = pointer;
  using const_pointer_t = const T *;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const T>;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) {}
  template <class U, std::enable_if_t<std::is_convertible_v<U *, T *> && is_legacy, int> = 0>
  multi_ptr(U *address) : address_(address) {}
  template <class U, std::enable_if_t<std::is_convertible_v<U *, T *> && !is_legacy, long> = 0>
  explicit multi_ptr(U *address) : address_(address) {}

  template <class U, access::address_space From, access::decorated D,
            std::enable_if_t<std::is_convertible_v<U *, T *> &&
                                 (From == Space || Space == access::address_space::generic_space),
                             int> = 0>
  multi_ptr(const multi_ptr<U, From, D> &other) : address_(other.get()) {}
  template <class U, access::address_space From, access::decorated D,
            std::enable_if_t<(From == Space && std::is_void_v<U> && !std::is_void_v<T>) ||
                                 (From != Space && From == access::address_space::generic_space),
                             long> = 0>
  explicit multi_ptr(const multi_ptr<U, From, D> &other)
      : address_(static_cast<T *>(other.get())) {}

  template <
      class Accessor,
      class Own = decltype(std::declval<const Accessor &>().template get_multi_ptr<Decorated>()),
      class = std::enable_if_t<std::is_convertible_v<Own, multi_ptr>>>
  multi_ptr(const Accessor &from) : address_(from.template get_multi_ptr<Decorated>().get()) {}

  pointer get() const { return address_; }
  pointer get_raw() const { return address_; }
  pointer get_decorated() const { return address_; }
  pointer operator->() const { return address_; }
  /// Indexing, comparisons and differences go through this conversion.
  operator pointer() const { return address_; }
  reference operator*() const { return *address_; }
  void prefetch(std::size_t) const {}

  multi_ptr &operator+=(difference_type n) {
    address_ += n;
    return *this;
  }
  multi_ptr &operator-=(difference_type n) { return *this += -n; }
  multi_ptr &operator++() { return *this += 1; }
  multi_ptr &operator--() { return *this -= 1; }
  multi_ptr operator++(int) { return multi_ptr(address_++); }
  multi_ptr operator--(int) { return multi_ptr(address_--); }
  template <class N, class = std::enable_if_t<std::is_convertible_v<N, difference_type>>>
  multi_ptr operator+(const N &n) const {
    return multi_ptr(address_ + static_cast<difference_type>(n));
  }
  template <class N, class = std::enable_if_t<std::is_convertible_v<N, difference_type>>>
  multi_ptr operator-(const N &n) const {
    return multi_ptr(address_ - static_cast<difference_type>(n));
  }

private:
  T *address_ = nullptr;
};

template <class Accessor,
          class Own = decltype(std::declval<const Accessor &>()
                                   .template get_multi_ptr<access::decorated::no>())>
multi_ptr(Accessor)
    -> multi_ptr<typename Own::value_type, Own::address_space, access::decorated::no>;

#define KB_SYCL_POINTERS(space)                                                                    \
  template <class T, access::decorated Decorated = access::decorated::legacy>                      \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, Decorated>;               \
  template <class T>                                                                               \
  using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                                 \
  template <class T>                                                                               \
  using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
KB_SYCL_POINTERS(global)
KB_SYCL_POINTERS(local)
KB_SYCL_POINTERS(private)
KB_SYCL_POINTERS(constant)
KB_SYCL_POINTERS(generic)
#undef KB_SYCL_POINTERS

template <class T>
struct remove_decoration {
  using type = T;
};
template <class T>
using remove_decoration_t = T;

/// The pointer must be into that space: OpenCL C 1.2 cannot test it.
template <access::address_space Space, access::decorated Decorated, class T>
multi_ptr<T, Space, Decorated> address_space_cast(T *pointer) {
  return multi_ptr<T, Space, Decorated>(pointer);
}

template <class T, access::address_space Space,
          access::decorated Decorated = access::decorated::legacy>
multi_ptr<T, Space, Decorated> make_ptr(T *pointer) {
  return multi_ptr<T, Space, Decorated>(pointer);
}

} // namespace sycl

#endif
