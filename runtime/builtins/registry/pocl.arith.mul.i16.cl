//@ entry: 1
//@ name: pocl.arith.mul.i16
//@ alias: pocl.mul.i16
//@ summary: output = input1 * input2, which wraps
#include "common/binary.h"

kernel void pocl_arith_mul_i16(global const short *input1, global const short *input2,
                               global short *output) {
  const size_t i = get_global_id(0);
  output[i] = as_short((ushort)(input1[i] * input2[i]));
}
