// Memory that the work-items of a group share.
#ifndef KERNELBIND_SYCL_LOCAL_ACCESSOR_HPP
#define KERNELBIND_SYCL_LOCAL_ACCESSOR_HPP

#include <sycl/detail/elements.hpp>
#include <sycl/detail/outlined.hpp>

namespace sycl {
namespace detail {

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
  local_access(handler &, const property_list & = {}) : size_(1) {
    allocate();
  }
  template <int D = Dimensions, only_if<(D > 0)> = 0>
  local_access(range<N> size, handler &, const property_list & = {}) : size_(size) {
    allocate();
  }

  template <access::decorated Decorated>
  accessor_ptr<Decorated> get_multi_ptr() const noexcept {
    return accessor_ptr<Decorated>(data());
  }
  auto get_pointer() const noexcept { return get_multi_ptr<access::decorated::legacy>(); }

private:
  friend base;

#ifdef __SYCL_DEVICE_ONLY__
  void allocate() {}
  T *data() const { return memory_.data; }
#else
  void allocate() {
    memory_.bytes = sizeof(T);
    for (int d = 0; d < N; ++d)
      if (__builtin_mul_overflow(memory_.bytes, size_[d], &memory_.bytes))
        fail(errc::memory_allocation, "a local accessor has more bytes than a size_t can count");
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
