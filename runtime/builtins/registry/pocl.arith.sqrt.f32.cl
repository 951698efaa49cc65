//@ entry: 1
//@ name: pocl.arith.sqrt.f32
//@ alias: pocl.sqrt.f32
//@ summary: output = the square root of input, within 3 ulp
//@ detail: The root of a negative number is NaN. A device may flush subnormal numbers to zero.
//@ tolerance: relative = 6.0 / (1 << 23)
//@ data: input = index % 16 == 15 ? pick(inf, nan, -0.0, 0, -1) : uniform(0, 1000)
#include "common/unary.h"

kernel void pocl_arith_sqrt_f32(global const float *input, global float *output) {
  output[get_global_id(0)] = sqrt(input[get_global_id(0)]);
}
