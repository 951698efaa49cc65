//@ entry: 1
//@ name: kernelbind.dnn.pool2d.nhwc.f32
//@ summary: The largest or the mean value in each window, with channels last
#include "common/pool2d_shape.h"
//@ range: input_c, output_w, input_n * output_h

kernel void kernelbind_dnn_pool2d_nhwc_f32(global const float *input, global float *output,
                                           POOL_PARAMETERS) {
  const size_t channel = get_global_id(0), x = get_global_id(1), line = get_global_id(2);
  input += line / output_h * input_h * input_w * input_c + channel;
  output[(line * output_w + x) * input_c + channel] =
      pool(input, input_c, line % output_h, x, POOL_ARGUMENTS);
}
