//@ entry: 1
//@ name: pocl.dnn.conv2d.nchw.relu.i8
//@ alias: pocl.dnn.conv2d.relu.i8
//@ summary: Quantised 2-D convolution with bias and ReLU
//@ detail: Cross-correlation. input is input_depth x input_h x input_w, which the windows cover
//@   exactly, with no padding. weights is planes x input_depth x window_size_y x window_size_x.
//@   bias, scale, shift and zero_point have a value for each plane of the output.
//@ detail: sum is the bias plus the products, and wraps in 32 bits; an input's zero point belongs in
//@   the bias. output = max(sum, 0) * scale / 2^shift, rounded to nearest with halves up, plus
//@   zero_point, and saturates. A shift is clamped to [0, 62].
#include "common/window.h"
//@ length: input = input_depth * input_h * input_w,
//@   weights = planes * input_depth * window_size_y * window_size_x, bias = planes, scale = planes,
//@   shift = planes, zero_point = planes
//@ usual: input_depth = random(1, 9)
//@ data: bias = random(-20000, 40000), scale = random(1 << 29, 1 << 30), shift = random(37, 40)

kernel void pocl_dnn_conv2d_nchw_relu_i8(global const char *input, global const char *weights,
                                         global char *output, global const int *bias,
                                         global const int *scale, global const int *shift,
                                         global const char *zero_point, uint window_size_x,
                                         uint window_size_y, uint stride_x, uint stride_y,
                                         uint input_depth) {
  const size_t plane = get_global_id(2);
  const size_t input_w = (get_global_size(0) - 1) * stride_x + window_size_x;
  const size_t input_h = (get_global_size(1) - 1) * stride_y + window_size_y;
  size_t weight = plane * input_depth * window_size_y * window_size_x;
  uint sum = bias[plane];
  for (uint depth = 0; depth < input_depth; ++depth) {
    const size_t start = window_start(depth, input_w, input_h, stride_x, stride_y);
    for (uint y = 0; y < window_size_y; ++y)
      for (uint x = 0; x < window_size_x; ++x)
        sum += input[start + y * input_w + x] * weights[weight++];
  }
  const int bits = clamp(shift[plane], 0, 62);
  const long scaled = ((long)max(as_int(sum), 0) * scale[plane] + ((1L << bits) >> 1)) >> bits;
  output[output_index()] = convert_char_sat(scaled + zero_point[plane]);
}
