// The PTX instructions that OpenCL C has no words for. Data move in packets of 16 bytes, and local
// memory is addressed by 32-bit integers.
//@ needs: device.nvidia_sm >= 80
//@ define: NVIDIA_SM = device.nvidia_sm
#include "tuned/gpu/elements.h"

#define ROLLED _Pragma("unroll 1")
#define PACK (IS_HALF ? 8 : 4) // The elements in a packet.

INLINE uint address_of(local const void *pointer) { return (uint)(size_t)pointer; }

// The compiler would spread the sums that made `base` over each of its uses.
INLINE global const void *element_at(global const void *base, uint index, uint size) {
  ulong address;
  __asm__("mad.wide.u32 %0, %1, %2, %3;" : "=l"(address) : "r"(index), "r"(size), "l"((ulong)base));
  return (global const void *)address;
}

// Starts to copy a packet, or to write zeros, in which case the source is not read. A cached packet
// stays in L1 for its next use.
INLINE void copy_packet(uint target, global const void *source, bool is_inside, bool is_cached) {
  const uint bytes = is_inside ? 16 : 0;
  if (is_cached)
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"(target), "l"((ulong)source), "r"(bytes)
                     : "memory");
  else
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"(target), "l"((ulong)source), "r"(bytes)
                     : "memory");
}

INLINE void end_copies(void) { __asm__ volatile("cp.async.commit_group;" : : : "memory"); }

// Waits for all but the last `pending` groups of this work-item's copies.
#define await_copies(pending) __asm__ volatile("cp.async.wait_group %0;" : : "n"(pending) : "memory")

INLINE void write_packet(uint target, uint4 packet) {
  __asm__ volatile("st.shared.v4.b32 [%0], {%1, %2, %3, %4};"
                   :
                   : "r"(target), "r"(packet.x), "r"(packet.y), "r"(packet.z), "r"(packet.w)
                   : "memory");
}

// Reads four blocks of 8 packets, one word of each block for a work-item.
INLINE void read_blocks(uint *words, uint source, bool is_transposed) {
  if (is_transposed)
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(source)
                     : "memory");
  else
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(source)
                     : "memory");
}

#if IS_HALF
#define MMA "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
#else
#define MMA "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
#endif

// Adds 16 rows times 8 columns over two packets of depth. A work-item holds 4 sums, 4 words of the
// left and 2 of the right.
INLINE void multiply_add(float *sums, const uint *left, const uint *right) {
  __asm__ volatile(MMA " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                   : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]),
                     "r"(right[1]));
}

// Tensor cores would truncate a float, and that bias adds up over a network's layers.
INLINE uint round_to_tf32(uint word) {
#if NVIDIA_SM >= 90
  __asm__("cvt.rn.tf32.f32 %0, %1;" : "=r"(word) : "f"(as_float(word)));
#else
  __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(word) : "f"(as_float(word)));
#endif
  return word;
}

INLINE uint multiply_words(uint a, uint b) {
  if (!IS_HALF)
    return as_uint(as_float(a) * as_float(b));
  __asm__("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

INLINE uint4 to_packet(const float *v) {
  if (!IS_HALF)
    return as_uint4((float4)(v[0], v[1], v[2], v[3]));
  uint words[4];
  UNROLLED for (int i = 0; i < PACK / 2; ++i)
    __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(words[i]) : "f"(v[2 * i]), "f"(v[2 * i + 1]));
  return (uint4)(words[0], words[1], words[2], words[3]);
}

INLINE void from_packet(float *v, uint4 packet) {
  const uint words[4] = {packet.x, packet.y, packet.z, packet.w};
  UNROLLED for (int i = 0; i < 4; ++i)
    if (IS_HALF)
      __asm__("{ .reg .f16 low, high; mov.b32 {low, high}, %2; cvt.f32.f16 %0, low;"
              " cvt.f32.f16 %1, high; }"
              : "=f"(v[2 * i]), "=f"(v[2 * i + 1])
              : "r"(words[i]));
    else
      v[i] = as_float(words[i]);
}

// The bits of one element, and a packet of such.
INLINE uint bits_at(global const ELEMENT *buffer, uint at) {
  return IS_HALF ? ((global const ushort *)buffer)[at] : ((global const uint *)buffer)[at];
}

INLINE uint4 join_bits(const uint *bits) {
  uint words[4];
  UNROLLED for (int i = 0; i < 4; ++i)
    words[i] = IS_HALF ? bits[2 * i] | bits[2 * i + 1] << 16 : bits[i];
  return (uint4)(words[0], words[1], words[2], words[3]);
}

// These two are right to a few units in the last place.
INLINE float power_of_two(float x) {
  __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

INLINE float reciprocal(float x) {
  __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// The value of the work-item whose number in the warp differs in these bits.
INLINE float from_lane(float value, int flipped_bits) {
  __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;"
                   : "+f"(value)
                   : "r"(flipped_bits));
  return value;
}
