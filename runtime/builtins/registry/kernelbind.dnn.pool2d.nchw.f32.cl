//@ entry: 1
//@ name: kernelbind.dnn.pool2d.nchw.f32
//@ summary: The largest or the mean value in each window
#include "common/pool2d_shape.h"
//@ range: output_w, output_h, input_n * input_c

kernel void kernelbind_dnn_pool2d_nchw_f32(global const float *input, global float *output,
                                           POOL_PARAMETERS) {
  const size_t x = get_global_id(0), y = get_global_id(1), plane = get_global_id(2);
  output[(plane * output_h + y) * output_w + x] =
      pool(input + plane * input_h * input_w, 1, y, x, POOL_ARGUMENTS);
}
