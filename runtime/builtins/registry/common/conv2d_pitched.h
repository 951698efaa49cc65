// kernelbind.dnn.conv2d.pitched.nhwc. A fully connected layer is one with a 1 x 1 filter.
//@ detail: The sum and the layout of weights are those of pocl.dnn.conv2d.nchw.f32. Channel c of
//@   the input's p-th pixel is at input_offset + p * input_pitch + c, and likewise in the output,
//@   whose other elements keep their values. So either may be some channels of a wider tensor.
//@ detail: If scale_input is 1, each input is first multiplied by input_scale[image * input_c + c].
//@   With v = sum + bias[filter], the output is by residual_mode 0: activation(v); 1: activation(v
//@   + residual); 2: activation(v) + residual; 3: activation(v) * residual. residual is laid out as
//@   output, and may be output. A buffer that is not used may be null.
//@ detail: activation is 0 to 6 as in kernelbind.dnn.activate.f32, or 7: SiLU; 8: GELU; 9: GELU by
//@   its approximation with tanh; 10: tanh.
#include "activate_smooth.h"
#include "conv2d_window.h"
#include "real.h"
#include "tf32.h"
//@ require: activation >= 0 && activation <= 10, "there is no such activation"
//@ require: residual_mode >= 0 && residual_mode <= 3, "there is no such residual_mode"
//@ require: scale_input == 0 || scale_input == 1, "scale_input must be 0 or 1"
//@ require: min(input_offset, output_offset) >= 0, "offsets must not be negative"
//@ require: input_pitch >= input_c && output_pitch >= filt_k,
//@   "a pitch must be at least the number of channels"
//@ let: input_pixels = input_n * input_h * input_w, output_pixels = input_n * output_h * output_w
//@ length: input = input_n ? input_offset + (input_pixels - 1) * input_pitch + input_c : 0,
//@   output = input_n ? output_offset + (output_pixels - 1) * output_pitch + filt_k : 0
//@ length: bias = filt_k, residual = residual_mode ? length(output) : 0,
//@   input_scale = scale_input * input_n * input_c
//@ in-place: output, residual
//@ tolerance: absolute = 1e-5 + 2e-6 * terms + is_rounded * (2e-3 + 3e-5 * terms),
//@   relative = is_rounded ? 1.0 / 512 : 1e-5
//@ usual: padding_bottom = padding_h, padding_right = padding_w, input_offset = 0,
//@   input_pitch = input_c, output_offset = 0, output_pitch = filt_k, scale_input = 0,
//@   residual_mode = 0, activation = 1, activation_a = 0.2, activation_b = 0.6
//@ sample 11: input_c = 4, input_h = 8, input_w = 6, filt_k = 5, stride_h = 2, stride_w = 2,
//@   padding_h = 0, padding_w = 0, padding_bottom = 1, padding_right = 2, activation = repeat,
//@   residual_mode = repeat % 4
//@ sample: input_n = 2, input_c = 8, input_h = 5, input_w = 7, filt_k = 6, input_offset = 3,
//@   input_pitch = 13, output_offset = 2, output_pitch = 9, scale_input = 1, residual_mode = 1

kernel void NAME(global const REAL *input, global const REAL *weights, global const float *bias,
                 global const REAL *input_scale, global const REAL *residual, global REAL *output,
                 int input_n, int input_c, int input_h, int input_w, int filt_k, int filt_c,
                 int filt_h, int filt_w, int stride_h, int stride_w, int dilation_h, int dilation_w,
                 int padding_h, int padding_w, int padding_bottom, int padding_right, int groups,
                 int input_offset, int input_pitch, int output_offset, int output_pitch,
                 int scale_input, int residual_mode, int activation, float activation_a,
                 float activation_b, int allow_tf32) {
  const int x = get_global_id(0), y = get_global_id(1);
  const size_t image = get_global_id(2) / filt_k, filter = get_global_id(2) % filt_k;
  const size_t first_channel = filter / (filt_k / groups) * filt_c;
  float sum = 0;
  for (int r = 0; r < filt_h; ++r)
    for (int s = 0; s < filt_w; ++s) {
      const int row = y * stride_h + r * dilation_h - padding_h;
      const int column = x * stride_w + s * dilation_w - padding_w;
      if (row < 0 || row >= input_h || column < 0 || column >= input_w)
        continue;
      const size_t pixel = (image * input_h + row) * input_w + column;
      for (int c = 0; c < filt_c; ++c) {
        float value = LOAD(input_offset + pixel * input_pitch + first_channel + c, input);
        if (scale_input)
          value *= LOAD(image * input_c + first_channel + c, input_scale);
        sum += value * LOAD(((filter * filt_c + c) * filt_h + r) * filt_w + s, weights);
      }
    }
  const size_t pixel = (image * get_global_size(1) + y) * get_global_size(0) + x;
  const size_t at = output_offset + pixel * output_pitch + filter;
  const float other = residual_mode ? LOAD(at, residual) : 0;
  sum += bias[filter];
  sum = activate_smooth(residual_mode == 1 ? sum + other : sum, activation, activation_a,
                        activation_b);
  STORE(residual_mode == 2 ? sum + other : residual_mode == 3 ? sum * other : sum, at, output);
}
