//@ entry: 1
//@ name: pocl.arith.mul.i8
//@ alias: pocl.mul.i8
//@ summary: output = input1 * input2, which wraps
#include "common/binary.h"

kernel void pocl_arith_mul_i8(global const char *input1, global const char *input2,
                              global char *output) {
  const size_t i = get_global_id(0);
  output[i] = as_char((uchar)(input1[i] * input2[i]));
}
