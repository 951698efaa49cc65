// The start of each source that the tests compile, for the device and for the host.
#pragma once
typedef unsigned long u64;
typedef unsigned u32;
typedef unsigned short u16;
typedef unsigned char u8;
typedef signed char s8;

template <class To, class From>
To bits(From from) {
  return __builtin_bit_cast(To, from);
}

#ifdef __SYCL_DEVICE_ONLY__
#define GLOBAL __attribute__((opencl_global))
#define LOCAL __attribute__((opencl_local))
namespace kb_opencl {
template <class R, class... A>
R get_global_id(A...);
template <class R, class... A>
R get_local_id(A...);
template <class R, class... A>
R barrier(A...);
template <class R, class... A>
R mem_fence(A...);
template <class R, class... A>
R atomic_add(A...);
template <class R, class... A>
R max(A...);
void pipeline_loop(int);
void partition_array(void *, int, int, int);
void required_group_size(int, int, int);
} // namespace kb_opencl
inline u64 id() { return kb_opencl::get_global_id<u64>(0u); }

/// A function of 8 numbers, which gives 8 numbers. Each work-item has its own.
#define CASE(name)                                                                                 \
  static void name##_body(const u64 *in, u64 *out);                                                \
  extern "C" void kernel_##name(GLOBAL const u64 *in, GLOBAL u64 *out) {                           \
    name##_body(in + 8 * id(), out + 8 * id());                                                    \
  }                                                                                                \
  static void name##_body(const u64 *in, u64 *out)
#else
#define CASE(name) extern "C" void kernel_##name(const u64 *in, u64 *out)
#endif
