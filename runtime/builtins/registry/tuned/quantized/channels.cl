// A depthwise quantised layer on a GPU. Neighbouring items take neighbouring channels.
//@ tuned: 1
//@ name: channels
//@ priority: 10
#include "common/integer_sum.h"
#include "gpu.h"
//@ when: filt_c == 1 && groups > 1
//@ let: count = output_pixels * filt_k
//@ pass: convolve(input, input_zero, weights, weights_zero, bias, input_n, input_c, input_h,
//@   input_w, filt_k, filt_c, filt_h, filt_w, stride_h, stride_w, dilation_h, dilation_w,
//@   padding_h, padding_w, padding_bottom, padding_right, groups, input_offset, input_pitch,
//@   output_offset, output_pitch, input_unsigned, weights_unsigned, has_weights_zero, output_h,
//@   output_w, output, multiplier, residual, output_zero, output_min, output_max, add_residual,
//@   residual_unsigned, residual_zero, output_multiplier, residual_multiplier, total_zero,
//@   total_min, total_max) global(round_up(count, 256)) local(256) if(IS_QUANTIZED)
//@ pass: convolve(input, input_zero, weights, weights_zero, bias, input_n, input_c, input_h,
//@   input_w, filt_k, filt_c, filt_h, filt_w, stride_h, stride_w, dilation_h, dilation_w,
//@   padding_h, padding_w, padding_bottom, padding_right, groups, input_offset, input_pitch,
//@   output_offset, output_pitch, input_unsigned, weights_unsigned, has_weights_zero, output_h,
//@   output_w, output) global(round_up(count, 256)) local(256) if(!IS_QUANTIZED)
//@ sample 2: input_n = 2, input_c = 9, groups = 9, filt_k = 18, input_h = 9, input_w = 12,
//@   stride_w = 2, input_offset = 3, input_pitch = 14, output_offset = 1, output_pitch = 20

kernel void convolve(global const char *input, global const char *input_zero,
                     global const char *weights, global const char *weights_zero,
                     global const int *bias, LAYER_PARAMETERS, int output_h, int output_w,
                     RESULT_PARAMETERS) {
  const uint index = get_global_id(0), pixel = index / filt_k, filter = index % filt_k;
  const uint line = pixel / output_w;
  filt_c = 1; // Removes a loop.
  if (line < input_n * output_h)
    store(layer_sum(input, input_zero, weights, weights_zero, bias, line / output_h,
                    line % output_h, pixel % output_w, filter, LAYER_ARGUMENTS),
          output_offset + pixel * output_pitch + filter, filter, RESULT_ARGUMENTS);
}
