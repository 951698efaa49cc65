// One sum of the layers that conv2d_integer.h describes.
#include "widen.h"

#define LAYER_PARAMETERS                                                                           \
  int input_n, int input_c, int input_h, int input_w, int filt_k, int filt_c, int filt_h,          \
      int filt_w, int stride_h, int stride_w, int dilation_h, int dilation_w, int padding_h,       \
      int padding_w, int padding_bottom, int padding_right, int groups, int input_offset,          \
      int input_pitch, int output_offset, int output_pitch, int input_unsigned,                    \
      int weights_unsigned, int has_weights_zero
#define LAYER_ARGUMENTS                                                                            \
  input_n, input_c, input_h, input_w, filt_k, filt_c, filt_h, filt_w, stride_h, stride_w,          \
      dilation_h, dilation_w, padding_h, padding_w, padding_bottom, padding_right, groups,         \
      input_offset, input_pitch, output_offset, output_pitch, input_unsigned, weights_unsigned,    \
      has_weights_zero

int layer_sum(global const char *input, global const char *input_zero, global const char *weights,
              global const char *weights_zero, global const int *bias, size_t image, int y, int x,
              size_t filter, LAYER_PARAMETERS) {
  const int zero = widen(*input_zero, input_unsigned);
  const int filter_zero = has_weights_zero ? widen(weights_zero[filter], weights_unsigned) : 0;
  input += input_offset + (int)filter / (filt_k / groups) * filt_c;
  uint sum = bias[filter];
  for (int r = 0; r < filt_h; ++r)
    for (int s = 0; s < filt_w; ++s) {
      const int row = y * stride_h + r * dilation_h - padding_h;
      const int column = x * stride_w + s * dilation_w - padding_w;
      if (row < 0 || row >= input_h || column < 0 || column >= input_w)
        continue;
      const size_t pixel = (image * input_h + row) * input_w + column;
      for (int c = 0; c < filt_c; ++c) {
        const char weight = weights[((filter * filt_c + c) * filt_h + r) * filt_w + s];
        sum += (widen(input[pixel * input_pitch + c], input_unsigned) - zero) *
               (widen(weight, weights_unsigned) - filter_zero);
      }
    }
  return as_int(sum);
}
