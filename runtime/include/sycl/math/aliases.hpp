// Short names of scalars, vectors and arrays: uint, float4, mfloat4, and the older cl_float4.
#ifndef KERNELBIND_SYCL_MATH_ALIASES_HPP
#define KERNELBIND_SYCL_MATH_ALIASES_HPP

#include <sycl/math/marray.hpp>
#include <sycl/math/vec.hpp>

namespace sycl {

using byte = std::uint8_t;
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

#define KB_SYCL_SIZES(name, array, T)                                                              \
  using name##2 = array<T, 2>;                                                                     \
  using name##3 = array<T, 3>;                                                                     \
  using name##4 = array<T, 4>;                                                                     \
  using name##8 = array<T, 8>;                                                                     \
  using name##16 = array<T, 16>;
#define KB_SYCL_ALIASES(name, T)                                                                   \
  KB_SYCL_SIZES(name, vec, T)                                                                      \
  KB_SYCL_SIZES(m##name, marray, T)                                                                \
  KB_SYCL_SIZES(cl_##name, vec, T)                                                                 \
  using cl_##name = T;                                                                             \
  namespace opencl {                                                                               \
  using cl_##name = T;                                                                             \
  }
KB_SYCL_ALIASES(char, std::int8_t)
KB_SYCL_ALIASES(uchar, std::uint8_t)
KB_SYCL_ALIASES(short, std::int16_t)
KB_SYCL_ALIASES(ushort, std::uint16_t)
KB_SYCL_ALIASES(int, std::int32_t)
KB_SYCL_ALIASES(uint, std::uint32_t)
KB_SYCL_ALIASES(long, std::int64_t)
KB_SYCL_ALIASES(ulong, std::uint64_t)
KB_SYCL_ALIASES(half, half)
KB_SYCL_ALIASES(float, float)
KB_SYCL_ALIASES(double, double)
KB_SYCL_SIZES(schar, vec, schar)
KB_SYCL_SIZES(longlong, vec, longlong)
KB_SYCL_SIZES(ulonglong, vec, ulonglong)
KB_SYCL_SIZES(mbool, marray, bool)
#undef KB_SYCL_ALIASES
#undef KB_SYCL_SIZES

} // namespace sycl

#endif
