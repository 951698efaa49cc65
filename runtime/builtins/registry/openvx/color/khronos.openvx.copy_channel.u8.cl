//@ entry: 1
//@ name: khronos.openvx.copy_channel.u8
//@ summary: Copies one of a plane's interleaved channels to one of another's
//@ detail: The output's other channels stay as they are.
#include "openvx/planes/range.h"
//@ require: input_channel >= 0 && input_channel < input_channels && output_channel >= 0 &&
//@   output_channel < output_channels, "a channel must be one of its plane's channels"
//@ let: input_row = input_channels * width, input_height = height,
//@   output_row = output_channels * width
#include "openvx/planes/input.h"
#include "openvx/planes/output.h"
//@ usual: input_channels = 3, input_channel = 2, output_channels = 1, output_channel = 0
//@ sample: width = 9, height = 2, output_channels = 4, output_channel = 1
#include "openvx/planes/plane.h"

kernel void khronos_openvx_copy_channel_u8(PLANE(const uchar, input), int input_channels,
                                           int input_channel, PLANE(uchar, output),
                                           int output_channels, int output_channel) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  ROW(output, y)[output_channels * x + output_channel] =
      ROW(input, y)[input_channels * x + input_channel];
}
