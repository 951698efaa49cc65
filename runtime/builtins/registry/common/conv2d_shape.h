// A convolution whose input and output have no gaps.
#include "conv2d_window.h"
//@ length: input = input_n * input_c * input_h * input_w,
//@   output = input_n * filt_k * output_h * output_w
