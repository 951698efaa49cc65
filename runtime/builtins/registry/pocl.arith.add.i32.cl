//@ entry: 1
//@ name: pocl.arith.add.i32
//@ alias: pocl.add.i32
//@ summary: output = input1 + input2, which wraps
#include "common/binary.h"

kernel void pocl_arith_add_i32(global const int *input1, global const int *input2,
                               global int *output) {
  const size_t i = get_global_id(0);
  output[i] = as_int(as_uint(input1[i]) + as_uint(input2[i]));
}
