//@ entry: 1
//@ name: pocl.arith.add.i8
//@ alias: pocl.add.i8
//@ summary: output = input1 + input2, which wraps
#include "common/binary.h"

kernel void pocl_arith_add_i8(global const char *input1, global const char *input2,
                              global char *output) {
  const size_t i = get_global_id(0);
  output[i] = as_char((uchar)(input1[i] + input2[i]));
}
