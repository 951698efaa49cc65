//@ entry: 1
//@ name: pocl.arith.mul.f32
//@ alias: pocl.mul.f32
//@ summary: output = input1 * input2, rounded to nearest even
//@ detail: A device may flush subnormal numbers to zero.
//@ data: input1 = index % 16 == 15 ? pick(inf, -inf, nan, -0.0, 3e38) : uniform(-100, 100)
#include "common/binary.h"

kernel void pocl_arith_mul_f32(global const float *input1, global const float *input2,
                               global float *output) {
  const size_t i = get_global_id(0);
  output[i] = input1[i] * input2[i];
}
