// What the CPUs' quantised layers share: sums of 16 filters, from pairs of 16-bit products. These
// are exact, whereas x86's product of bytes saturates on processors without VNNI.
//@ suits: device.kind == "cpu"
//@ define: ROWS = device.float_width >= 16 ? 10 : 5

#define LANES_OF(name) name##16
#include "common/widen.h"
#include "result.h"

// Some drivers make vload16 and vstore16 of single elements.
#define UNALIGNED(type, place) (*(global unaligned_##type *)(place))
typedef char16 __attribute__((aligned(1))) unaligned_char16;
typedef short16 __attribute__((aligned(2))) unaligned_short16;
typedef int __attribute__((aligned(2))) unaligned_int;
typedef int16 __attribute__((aligned(4))) unaligned_int16;
typedef float16 __attribute__((aligned(4))) unaligned_float16;

/// Each lane holds two shorts. Returns the sum of their two products.
INLINE int8 multiply_pairs8(int8 a, int8 b) {
#ifdef __AVX2__
  return __builtin_ia32_pmaddwd256(as_short16(a), as_short16(b));
#else
  const int16 products = convert_int16(as_short16(a)) * convert_int16(as_short16(b));
  return products.even + products.odd;
#endif
}

INLINE uint16 multiply_pairs16(int16 a, int16 b) {
#ifdef __AVX512BW__
  typedef short short32 __attribute__((vector_size(64)));
  return as_uint16(
      __builtin_ia32_pmaddwd512(__builtin_astype(a, short32), __builtin_astype(b, short32)));
#else
  return as_uint16((int16)(multiply_pairs8(a.lo, b.lo), multiply_pairs8(a.hi, b.hi)));
#endif
}

/// An address in the next block's weights. It passes over them while this block's tiles are made.
typedef struct {
  size_t address, step;
} Ahead;

INLINE Ahead ahead_of(global const int16 *next_block, int pixels) {
  return (Ahead){(size_t)next_block, (64 * ROWS + pixels - 1) / max(pixels, ROWS)};
}

/// The inner loop of a product. Its sums fill most of the vector registers.
INLINE void add_run(uint16 sums[ROWS], global const short *rows[ROWS], global const int16 *weights,
                    int pairs, Ahead *ahead) {
#pragma nounroll
  for (size_t pair = 0; pair < pairs; ++pair) {
#if defined(__x86_64__) || defined(__aarch64__) // PoCL's prefetch() does nothing.
    __builtin_prefetch((const void *)(ahead->address += ahead->step), 0, 2);
#endif
    UNROLLED for (int row = 0; row < ROWS; ++row)
      sums[row] += multiply_pairs16(UNALIGNED(int, rows[row] + 2 * pair), weights[pair]);
  }
}

/// 16 bytes less their zero point.
INLINE short16 centered(global const char *bytes, short zero, int is_unsigned) {
  return (convert_short16(UNALIGNED(char16, bytes)) & (short)(is_unsigned ? 255 : -1)) - zero;
}

INLINE short centered_weight(char weight, global const char *zeros, size_t filter, int is_unsigned,
                             int has_zeros) {
  return widen(weight, is_unsigned) - (has_zeros ? widen(zeros[filter], is_unsigned) : 0);
}

/// Stores the outputs of 16 filters, from `filter` on.
INLINE void store_all(uint16 sums, size_t at, int filter, RESULT_PARAMETERS) {
#if IS_QUANTIZED
  const int16 others = add_residual ? convert_int16(UNALIGNED(char16, residual + at)) : 0;
  UNALIGNED(char16, output + at) = convert_char16(quantized_output(
      as_int16(sums), UNALIGNED(float16, multiplier + filter), others, OUTPUT_ARGUMENTS));
#else
  UNALIGNED(int16, output + at) = as_int16(sums);
#endif
}

/// The same for the first `count` of them.
static void store_some(const uint16 *sums, int count, size_t at, int filter, RESULT_PARAMETERS) {
  int16 results = as_int16(*sums);
#if IS_QUANTIZED
  float16 multipliers = 0;
  int16 others = 0;
  for (int lane = 0; lane < count; ++lane) {
    ((float *)&multipliers)[lane] = multiplier[filter + lane];
    ((int *)&others)[lane] = add_residual ? residual[at + lane] : 0;
  }
  results = quantized_output(results, multipliers, others, OUTPUT_ARGUMENTS);
#endif
  for (int lane = 0; lane < count; ++lane)
    output[at + lane] = ((int *)&results)[lane];
}
