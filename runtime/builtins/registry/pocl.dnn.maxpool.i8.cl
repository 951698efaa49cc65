//@ entry: 1
//@ name: pocl.dnn.maxpool.i8
//@ alias: pocl.maxpool.i8
//@ summary: The largest value in each window of each plane
//@ detail: input is planes x input_h x input_w, which the windows cover exactly, with no padding.
#include "common/window.h"
//@ length: input = planes * input_h * input_w

kernel void pocl_dnn_maxpool_i8(global const char *input, global char *output, uint window_size_x,
                                uint window_size_y, uint stride_x, uint stride_y) {
  const size_t input_w = (get_global_size(0) - 1) * stride_x + window_size_x;
  const size_t input_h = (get_global_size(1) - 1) * stride_y + window_size_y;
  input += window_start(get_global_id(2), input_w, input_h, stride_x, stride_y);
  char largest = CHAR_MIN;
  for (uint y = 0; y < window_size_y; ++y)
    for (uint x = 0; x < window_size_x; ++x)
      largest = max(largest, input[y * input_w + x]);
  output[output_index()] = largest;
}
