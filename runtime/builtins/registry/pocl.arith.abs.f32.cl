//@ entry: 1
//@ name: pocl.arith.abs.f32
//@ alias: pocl.abs.f32
//@ summary: output = input with its sign cleared
//@ data: input = index % 16 == 15 ? pick(-inf, nan, -0.0) : uniform(-1000, 1000)
#include "common/unary.h"

kernel void pocl_arith_abs_f32(global const float *input, global float *output) {
  output[get_global_id(0)] = fabs(input[get_global_id(0)]);
}
