// Memory that the work-items of a group share.
#ifndef KERNELBIND_SYCL_LOCAL_ACCESSOR_HPP
#define KERNELBIND_SYCL_LOCAL_ACCESSOR_HPP

#include <sycl/detail/elements.hpp>
#include <sycl/detail/outlined.hpp>

namespace sycl {
namespace detail {

/// Gives the number of a new local_memory.
KB_SYCL_API std::size_t add_local_memory(handler &group, std::size_t bytes);

template <class T, int Dimensions, class Reference>
class local_access
    : public elements<local_access<T, Dimensions, Reference>, T, Dimensions, Reference> {
  using base = elements<local_access, T, Dimensions, Reference>;
  static constexpr int N = at_least_one(Dimensions);

public:
  template <access::decorated Decorated>
  using accessor_ptr = multi_ptr<T, access::address_space::local_space, Decorated>;
  using base::operator=;

  local_access() = default;
  template <int D = Dimensions, only_if<D == 0> = 0>
  local_access(handler &group, const property_list & = {}) : size_(1) {
    allocate(group);
  }
  template <int D = Dimensions, only_if<(D > 0)> = 0>
  local_access(range<N> size, handler &group, const property_list & = {}) : size_(size) {
    allocate(group);
  }

  template <access::decorated Decorated>
  accessor_ptr<Decorated> get_multi_ptr() const noexcept {
    return accessor_ptr<Decorated>(data());
  }
  auto get_pointer() const noexcept { return get_multi_ptr<access::decorated::legacy>(); }

private:
  friend base;

#ifdef __SYCL_DEVICE_ONLY__
  void allocate(handler &) {}
  T *data() const { return memory_.data; }
#else
  void allocate(handler &group) {
    std::size_t bytes = sizeof(T);
    for (int d = 0; d < N; ++d)
      if (__builtin_mul_overflow(bytes, size_[d], &bytes))
        fail(errc::memory_allocation, "a local accessor has more bytes than a size_t can count");
    memory_.number = add_local_memory(group, bytes);
  }
  T *data() const { fail(errc::invalid, "only a kernel can use a local accessor's elements"); }
#endif
  window<N> part() const { return {size_, size_, {}}; }

  local_memory<T> memory_;
  range<N> size_;
};

} // namespace detail

template <class T, int Dimensions = 1>
class local_accessor : public detail::local_access<T, Dimensions, T &> {
public:
  using detail::local_access<T, Dimensions, T &>::local_access;
  using detail::local_access<T, Dimensions, T &>::operator=;
};

} // namespace sycl

#endif
