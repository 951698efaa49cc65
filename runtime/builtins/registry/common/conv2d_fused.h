// kernelbind.dnn.conv2d.fused, where AT gives the place of an element in a tensor.
//@ detail: The sum is that of pocl.dnn.conv2d.nchw.f32, and so is the layout of weights. padding_h
//@   is above the input and padding_w to its left. output = activation(sum + bias[filter] +
//@   residual). residual is laid out as output and may be output; unless add_residual is 1 it is
//@   left out, and may be null.
#include "activation.h"
#include "conv2d_shape.h"
//@ require: add_residual == 0 || add_residual == 1, "add_residual must be 0 or 1"
//@ length: bias = filt_k, residual = add_residual * length(output)
//@ in-place: output, residual
//@ tolerance: absolute = 1e-5 + 2e-6 * terms, relative = 1e-5
//@ usual: padding_bottom = padding_h, padding_right = padding_w, add_residual = random(0, 1),
//@   activation = random(0, 6), activation_a = 0.2, activation_b = 0.6
//@ sample 7: input_c = 4, input_h = 8, input_w = 6, filt_k = 5, stride_h = 2, stride_w = 2,
//@   padding_h = 0, padding_w = 0, padding_bottom = 1, padding_right = 2, activation = repeat

kernel void NAME(global const float *input, global const float *weights, global const float *bias,
                 global const float *residual, global float *output, int input_n, int input_c,
                 int input_h, int input_w, int filt_k, int filt_c, int filt_h, int filt_w,
                 int stride_h, int stride_w, int dilation_h, int dilation_w, int padding_h,
                 int padding_w, int padding_bottom, int padding_right, int groups, int add_residual,
                 int activation, float activation_a, float activation_b) {
  const int x = get_global_id(0), y = get_global_id(1);
  const size_t image = get_global_id(2) / filt_k, filter = get_global_id(2) % filt_k;
  const size_t first_channel = filter / (filt_k / groups) * filt_c;
  float sum = 0;
  for (int c = 0; c < filt_c; ++c)
    for (int r = 0; r < filt_h; ++r)
      for (int s = 0; s < filt_w; ++s) {
        const int row = y * stride_h + r * dilation_h - padding_h;
        const int column = x * stride_w + s * dilation_w - padding_w;
        if (row >= 0 && row < input_h && column >= 0 && column < input_w)
          sum += input[AT(image, first_channel + c, row, column, input_c, input_h, input_w)] *
                 weights[((filter * filt_c + c) * filt_h + r) * filt_w + s];
      }
  const size_t at = AT(image, filter, y, x, filt_k, get_global_size(1), get_global_size(0));
  sum += bias[filter];
  if (add_residual)
    sum += residual[at];
  output[at] = activate(sum, activation, activation_a, activation_b);
}
