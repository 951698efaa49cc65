//@ entry: 1
//@ name: kernelbind.dnn.conv2d.pitched.nhwc.i8.i32
//@ summary: The sums of a quantised layer, with channels last at any pitch
#include "common/conv2d_integer.h"

kernel void kernelbind_dnn_conv2d_pitched_nhwc_i8_i32(
    global const char *input, global const char *input_zero, global const char *weights,
    global const char *weights_zero, global const int *bias, global int *output, LAYER_PARAMETERS) {
  output[output_index(PLACE, output_offset, output_pitch)] =
      layer_sum(input, input_zero, weights, weights_zero, bias, PLACE, LAYER_ARGUMENTS);
}
