// The sums of the quantised layers with channels last.
//@ detail: The layout is that of kernelbind.dnn.conv2d.pitched.nhwc.f32. A filter's sum is its bias
//@   plus the products of input - input_zero[0] and weights - weights_zero[filter], and wraps in 32
//@   bits. Padding adds nothing. A tensor and its zero point are signed, or unsigned if their flag
//@   is 1. If has_weights_zero is 0, the weights' zero points are 0, and their buffer may be null.
#include "conv2d_window.h"
//@ require: min(input_unsigned, weights_unsigned, has_weights_zero) >= 0 &&
//@   max(input_unsigned, weights_unsigned, has_weights_zero) <= 1, "flags must be 0 or 1"
//@ require: min(input_offset, output_offset) >= 0, "offsets must not be negative"
//@ require: input_pitch >= input_c && output_pitch >= filt_k,
//@   "a pitch must be at least the number of channels"
//@ let: input_pixels = input_n * input_h * input_w, output_pixels = input_n * output_h * output_w
//@ length: input = input_n ? input_offset + (input_pixels - 1) * input_pitch + input_c : 0,
//@   output = input_n ? output_offset + (output_pixels - 1) * output_pitch + filt_k : 0
//@ length: input_zero = 1, weights_zero = has_weights_zero * filt_k, bias = filt_k
//@ data: bias = random(-20000, 20000)
//@ usual: padding_bottom = padding_h, padding_right = padding_w, input_offset = 0,
//@   input_pitch = input_c, output_offset = 0, output_pitch = filt_k,
//@   input_unsigned = random(0, 1), has_weights_zero = random(0, 1),
//@   weights_unsigned = has_weights_zero * random(0, 1)
//@ sample 4: input_c = 3, input_h = 8, input_w = 6, filt_k = 20, stride_h = 2, stride_w = 2,
//@   padding_h = 0, padding_w = 0, padding_bottom = 1, padding_right = 2,
//@   weights_unsigned = repeat % 2, has_weights_zero = repeat / 2
//@ sample 2: input_n = 2, input_c = 24, input_h = 5, input_w = 7, filt_k = 18, input_offset = 3,
//@   input_pitch = 29, output_offset = 2, output_pitch = 21, add_residual = repeat

#include "integer_sum.h"

/// This work-item's image, row, column and filter.
#define PLACE                                                                                      \
  get_global_id(2) / filt_k, get_global_id(1), get_global_id(0), get_global_id(2) % filt_k

size_t output_index(size_t image, int y, int x, int filter, int offset, int pitch) {
  return offset + ((image * get_global_size(1) + y) * get_global_size(0) + x) * pitch + filter;
}
