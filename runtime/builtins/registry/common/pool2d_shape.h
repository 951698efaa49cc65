//@ detail: The window of output (y, x) starts at (y * stride_h - padding_h, x * stride_w -
//@   padding_w), and may reach past the padding. pooling is 0: the largest of the input's elements
//@   in it, passing over NaNs, or -infinity; 1: their mean; 2: their sum over the number of the
//@   window's places that are in the input or its padding.
//@ require: min(input_n, input_c, input_h, input_w, output_h, output_w, window_h, window_w) > 0,
//@   "sizes must be positive"
//@ require: min(stride_h, stride_w, dilation_h, dilation_w) > 0,
//@   "strides and dilations must be positive"
//@ require: min(padding_h, padding_w, padding_bottom, padding_right) >= 0,
//@   "padding must not be negative"
//@ require: max(output_h * stride_h + window_h * dilation_h, input_h + padding_bottom,
//@   output_w * stride_w + window_w * dilation_w, input_w + padding_right,
//@   window_h * window_w) <= 2147483647, "the windows are too large"
//@ require: pooling >= 0 && pooling <= 2, "there is no such pooling"
//@ length: input = input_n * input_c * input_h * input_w,
//@   output = input_n * input_c * output_h * output_w
//@ tolerance: absolute = pooling == 0 ? 0 : 1e-6
//@ usual: input_n = 2, input_h = 9, input_w = 12, output_h = 5, output_w = 7, window_h = 3,
//@   window_w = 3, stride_h = 2, stride_w = 2, dilation_h = 1, dilation_w = 1, padding_h = 1,
//@   padding_w = 2, padding_bottom = 1, padding_right = 0
//@ sample 3: input_c = 32, pooling = repeat
//@ sample: input_c = 8, window_h = 2, dilation_h = 3, stride_w = 1, pooling = 0
//@ sample: input_c = 3, pooling = 2
#define POOLED float
#include "pool2d.h"
