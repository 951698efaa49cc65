//@ tuned: 1
//@ serves: khronos.openvx.arithmetic.*, khronos.openvx.bitwise.u8, khronos.openvx.magnitude.s16,
//@   khronos.openvx.phase.s16.u8, khronos.openvx.weighted_average.u8
#include "pixels.h"
//@ let: divisor = formula == 2 && weight >= 1.0 / 32768 && weight <= 1 ? long(1 / weight) : 3
//@ define: A = type(input1), B = type(input2), OUT = type(output), FORMULA = formula,
//@   BY_SHIFT = 32768 % divisor == 0 && divisor * weight == 1
//@ pass: map(input1, input1_offset, input1_pitch, input2, input2_offset, input2_pitch, output,
//@   output_offset, output_pitch, width, height, weight, saturates, rounds)
//@   global(items_x, items_y) local(group_x, group_y)
#include "openvx/combine/formulas.h"

/// As scaled(), in 32 bits, for the usual scales: one over a power of two.
INLINE int shifted(int product, float scale, int round_to_even) {
  const int shift = 127 - (as_int(scale) >> 23), size = product < 0 ? -product : product;
  const int bias = round_to_even ? ((1 << shift) - 1 + (size >> shift & 1)) >> 1 : 0;
  return product < 0 ? -((size + bias) >> shift) : (size + bias) >> shift;
}

#define PARAMETERS , float weight, int saturates, int rounds
#define VALUE(a, b) \
  (BY_SHIFT ? shifted(a * b, weight, rounds) : combine(FORMULA, a, b, weight, rounds))
#define APPLY(a, b, out) *out = NARROW(OUT, VALUE(*a, *b), saturates)
#include "map.h"
