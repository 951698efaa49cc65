//@ entry: 1
//@ name: pocl.copy.i8
//@ summary: output = input
#include "common/unary.h"

kernel void pocl_copy_i8(global const char *input, global char *output) {
  output[get_global_id(0)] = input[get_global_id(0)];
}
