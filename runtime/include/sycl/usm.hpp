// Unified shared memory: allocations that kernels reach through plain pointers.
#ifndef KERNELBIND_SYCL_USM_HPP
#define KERNELBIND_SYCL_USM_HPP

#include <sycl/queue.hpp>

#include <cstdint>

namespace sycl {

namespace usm {
enum class alloc { host, device, shared, unknown };
} // namespace usm

/// Each form gives null if there is no room, or for no bytes. A zero `alignment` suits any vector.
KB_SYCL_API void *aligned_alloc(std::size_t alignment, std::size_t bytes, const device &on,
                                const context &in, usm::alloc kind, const property_list & = {});

/// Waits for the context's commands that have reached a device. Null is allowed.
KB_SYCL_API void free(void *data, const context &in);
inline void free(void *data, const queue &of) { sycl::free(data, of.get_context()); }

KB_SYCL_API usm::alloc get_pointer_type(const void *data, const context &in);
KB_SYCL_API device get_pointer_device(const void *data, const context &in);

template <class T>
T *aligned_alloc(std::size_t alignment, std::size_t count, const device &on, const context &in,
                 usm::alloc kind, const property_list & = {}) {
  if (count > SIZE_MAX / sizeof(T))
    return nullptr;
  return static_cast<T *>(sycl::aligned_alloc(alignment < alignof(T) ? alignof(T) : alignment,
                                              count * sizeof(T), on, in, kind));
}

// Defines a function that counts bytes, and a template that counts elements. Both lists are in
// parentheses.
#define KB_SYCL_UNPACK(...) __VA_ARGS__
#define KB_SYCL_ALLOCATOR(name, parameters, arguments)                                             \
  inline void *name(KB_SYCL_UNPACK parameters, const property_list & = {}) {                       \
    return sycl::aligned_alloc arguments;                                                          \
  }                                                                                                \
  template <class T>                                                                               \
  T *name(KB_SYCL_UNPACK parameters, const property_list & = {}) {                                 \
    return sycl::aligned_alloc<T> arguments;                                                       \
  }
#define KB_SYCL_ALLOCATORS(suffix, parameters, ...)                                                \
  KB_SYCL_ALLOCATOR(malloc##suffix, (std::size_t count, KB_SYCL_UNPACK parameters),                \
                    (0, count, __VA_ARGS__))                                                       \
  KB_SYCL_ALLOCATOR(aligned_alloc##suffix,                                                         \
                    (std::size_t alignment, std::size_t count, KB_SYCL_UNPACK parameters),         \
                    (alignment, count, __VA_ARGS__))

KB_SYCL_ALLOCATOR(malloc, (std::size_t count, const device &on, const context &in, usm::alloc kind),
                  (0, count, on, in, kind))
KB_SYCL_ALLOCATORS(, (const queue &of, usm::alloc kind), of.get_device(), of.get_context(), kind)
KB_SYCL_ALLOCATORS(_device, (const device &on, const context &in), on, in, usm::alloc::device)
KB_SYCL_ALLOCATORS(_device, (const queue &of), of.get_device(), of.get_context(),
                   usm::alloc::device)
KB_SYCL_ALLOCATORS(_shared, (const device &on, const context &in), on, in, usm::alloc::shared)
KB_SYCL_ALLOCATORS(_shared, (const queue &of), of.get_device(), of.get_context(),
                   usm::alloc::shared)
KB_SYCL_ALLOCATORS(_host, (const context &in), in.get_devices().front(), in, usm::alloc::host)
KB_SYCL_ALLOCATORS(_host, (const queue &of), of.get_device(), of.get_context(), usm::alloc::host)
#undef KB_SYCL_ALLOCATORS
#undef KB_SYCL_ALLOCATOR
#undef KB_SYCL_UNPACK

template <class T, usm::alloc Kind, std::size_t Alignment = 0>
class usm_allocator {
  static_assert(Kind == usm::alloc::host || Kind == usm::alloc::shared,
                "a container's elements must be in memory that the host can use");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  template <class U>
  struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator(const context &in, const device &on, const property_list & = {})
      : context_(in), device_(on) {}
  usm_allocator(const queue &of, const property_list & = {})
      : usm_allocator(of.get_context(), of.get_device()) {}
  // It has no move, as a container goes on using an allocator that it has moved from.
  usm_allocator(const usm_allocator &) = default;
  usm_allocator &operator=(const usm_allocator &) = default;
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment> &other) noexcept
      : context_(other.context_), device_(other.device_) {}

  T *allocate(std::size_t count) {
    T *data = sycl::aligned_alloc<T>(Alignment, count, device_, context_, Kind);
    if (!data && count > 0)
      detail::fail(errc::memory_allocation, "a usm_allocator has no room for its elements");
    return data;
  }
  void deallocate(T *data, std::size_t) { sycl::free(data, context_); }

  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment> &other) const {
    return Kind == OtherKind && Alignment == OtherAlignment && context_ == other.context_ &&
           device_ == other.device_;
  }
  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator!=(const usm_allocator<U, OtherKind, OtherAlignment> &other) const {
    return !(*this == other);
  }

private:
  template <class, usm::alloc, std::size_t>
  friend class usm_allocator;

  context context_;
  device device_;
};

} // namespace sycl

#endif
