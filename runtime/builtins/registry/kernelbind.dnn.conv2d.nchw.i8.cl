//@ entry: 1
//@ name: kernelbind.dnn.conv2d.nchw.i8
//@ summary: Quantised 2-D convolution, with any padding and zero points
//@ detail: The layout is that of kernelbind.dnn.conv2d.fused.nchw.f32, and padding adds nothing.
//@   bias, which starts the sum, weights_zero and multiplier have a value for each filter.
#include "common/conv2d_shape.h"
#include "common/requantize.h"
//@ length: bias = filt_k, weights_zero = filt_k, multiplier = filt_k
//@ usual: padding_bottom = padding_h, padding_right = padding_w, input_zero = random(0, 99),
//@   output_zero = random(0, 99), input_unsigned = random(0, 1), weights_unsigned = random(0, 1),
//@   output_unsigned = random(0, 1)
//@ data: bias = random(-20000, 20000), weights_zero = random(0, 99)

kernel void kernelbind_dnn_conv2d_nchw_i8(
    global const char *input, global const char *weights, global const int *bias,
    global const int *weights_zero, global const float *multiplier, global char *output,
    int input_n, int input_c, int input_h, int input_w, int filt_k, int filt_c, int filt_h,
    int filt_w, int stride_h, int stride_w, int dilation_h, int dilation_w, int padding_h,
    int padding_w, int padding_bottom, int padding_right, int groups, int input_zero,
    int output_zero, int input_unsigned, int weights_unsigned, int output_unsigned) {
  const int x = get_global_id(0), y = get_global_id(1);
  const size_t image = get_global_id(2) / filt_k, filter = get_global_id(2) % filt_k;
  const size_t first_plane = image * input_c + filter / (filt_k / groups) * filt_c;
  uint sum = bias[filter];
  for (int c = 0; c < filt_c; ++c)
    for (int r = 0; r < filt_h; ++r)
      for (int s = 0; s < filt_w; ++s) {
        const int row = y * stride_h + r * dilation_h - padding_h;
        const int column = x * stride_w + s * dilation_w - padding_w;
        if (row < 0 || row >= input_h || column < 0 || column >= input_w)
          continue;
        const char value = input[((first_plane + c) * input_h + row) * input_w + column];
        const char weight = weights[((filter * filt_c + c) * filt_h + r) * filt_w + s];
        sum += ((uint)widen(value, input_unsigned) - input_zero) *
               ((uint)widen(weight, weights_unsigned) - weights_zero[filter]);
      }
  output[(get_global_id(2) * get_global_size(1) + y) * get_global_size(0) + x] =
      requantize(sum, multiplier[filter], output_zero, output_unsigned);
}
