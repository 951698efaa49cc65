// OpenCL C's built-in functions, as kernels call them.
//
// On the device, a function of kb_opencl has no body, and is printed as the built-in of its name
// with the result R. On the host it traps: only code that makes no sense there reaches one.
#ifndef KERNELBIND_SYCL_DETAIL_OPENCL_C_HPP
#define KERNELBIND_SYCL_DETAIL_OPENCL_C_HPP

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __SYCL_DEVICE_ONLY__
#define KB_SYCL_BUILTIN(name, ...)                                                                 \
  template <class R, class... A>                                                                   \
  __attribute__((__VA_ARGS__)) R name(A...) noexcept;
/// The first expression on the device, and the second on the host.
#define KB_SYCL_EITHER(device, host) device
#else
#define KB_SYCL_BUILTIN(name, ...)                                                                 \
  template <class R, class... A>                                                                   \
  R name(A...) noexcept {                                                                          \
    __builtin_trap();                                                                              \
  }
#define KB_SYCL_EITHER(device, host) host
#endif

namespace kb_opencl {

KB_SYCL_BUILTIN(get_global_id, const)
KB_SYCL_BUILTIN(get_global_size, const)
KB_SYCL_BUILTIN(get_global_offset, const)
KB_SYCL_BUILTIN(get_local_id, const)
KB_SYCL_BUILTIN(get_local_size, const)
KB_SYCL_BUILTIN(get_group_id, const)
KB_SYCL_BUILTIN(get_num_groups, const)
KB_SYCL_BUILTIN(barrier, convergent)
KB_SYCL_BUILTIN(mem_fence, convergent)

} // namespace kb_opencl

namespace sycl {

template <class To, class From>
constexpr std::enable_if_t<sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> &&
                               std::is_trivially_copyable_v<From>,
                           To>
bit_cast(const From &from) noexcept {
  return __builtin_bit_cast(To, from);
}

namespace detail {

template <std::size_t Bytes>
using int_of_size = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t,
                       std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

template <std::size_t Bytes>
using uint_of_size = std::make_unsigned_t<int_of_size<Bytes>>;

/// OpenCL C's type for the integer type T.
template <class T>
using opencl_int =
    std::conditional_t<std::is_signed_v<T>, int_of_size<sizeof(T)>, uint_of_size<sizeof(T)>>;

} // namespace detail
} // namespace sycl

#endif
