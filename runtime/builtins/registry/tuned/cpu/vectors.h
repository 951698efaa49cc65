// What the kernels for CPUs share. A work-group is one work-item, which a thread runs on whole
// vectors. Functions of the OpenCL library are avoided in loops, as some drivers call them by lane.
//@ suits: device.kind == "cpu"
// Whoever includes this has named widest_vector, the most lanes that the call can fill.
//@ let: most_lanes = min(device.float_width, widest_vector)
//@ define: LANES = most_lanes >= 16 ? 16 : most_lanes >= 8 ? 8 : 4
// Several work-items for each thread, so that one which starts late or is interrupted takes fewer.
//@ let: wanted_items = 8 * device.compute_units
#include "common/wide.h"

#pragma OPENCL FP_CONTRACT ON

typedef WIDE(float, LANES) floats;
typedef WIDE(int, LANES) ints;
typedef floats __attribute__((aligned(4))) unaligned_floats;

// Clang would otherwise split vectors of 512 bits in two.
#define WHOLE_VECTORS __attribute__((min_vector_width(32 * LANES)))
#define INLINE static inline __attribute__((always_inline))
// For a hot loop, which then has all the registers, and for long code with several callers.
#define OUTLINE static WHOLE_VECTORS __attribute__((noinline))
// The hint stops Intel's compiler from vectorising across work-items.
#define KERNEL                                                                                     \
  kernel WHOLE_VECTORS __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(floats)))
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
// For a count that is constant only after inlining, which a compiler may do after it has unrolled.
#define UNROLLED_BELOW(i, count, most) UNROLLED(i, most) if (i < (count))
#define ROLLED _Pragma("clang loop unroll(disable) vectorize(disable)")

// PoCL's prefetch() does nothing.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define PREFETCH(address)
#endif

// A line that another core holds is then claimed in one step. Compilers emit this instruction only
// for some x86-64 processors, though the others ignore it.
#ifdef __x86_64__
#define PREFETCH_TO_WRITE(address) __asm__ volatile("prefetchw (%0)" : : "r"(address))
#else
#define PREFETCH_TO_WRITE(address) PREFETCH(address)
#endif

INLINE floats load(global const float *from) { return *(global const unaligned_floats *)from; }
INLINE void store(floats v, global float *to) { *(global unaligned_floats *)to = v; }

/// Loads `count` floats, or a vector if that is less. The other lanes are zero.
INLINE floats load_some(global const float *from, int count) {
  if (count >= LANES)
    return load(from);
  floats v = 0;
  ROLLED for (int lane = 0; lane < count; ++lane)
    ((float *)&v)[lane] = from[lane];
  return v;
}

INLINE void store_some(floats v, global float *to, int count) {
  if (count >= LANES) {
    store(v, to);
    return;
  }
  const floats lanes = v;
  ROLLED for (int lane = 0; lane < count; ++lane)
    to[lane] = ((const float *)&lanes)[lane];
}

// Each of these keeps a NaN in v.
INLINE floats at_least(floats v, floats low) { return v < low ? low : v; }
INLINE floats at_most(floats v, floats high) { return v > high ? high : v; }
INLINE floats clamped(floats v, float low, float high) { return at_most(at_least(v, low), high); }

INLINE int lesser(int a, int b) { return a < b ? a : b; }

typedef struct {
  int first, end;
} Part;

/// One of the `parts` into which `count` things are evenly divided.
INLINE Part part_of(ulong count, size_t part, size_t parts) {
  return (Part){count * part / parts, count * (part + 1) / parts};
}

/// This work-item's part, among those of one dimension.
INLINE Part my_part(int count, int dimension) {
  return part_of(count, get_global_id(dimension), get_global_size(dimension));
}
