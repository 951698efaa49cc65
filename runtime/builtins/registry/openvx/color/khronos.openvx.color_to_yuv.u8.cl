//@ entry: 1
//@ name: khronos.openvx.color_to_yuv.u8
//@ summary: Takes Y, U or V from a colour image, at full or half size
//@ detail: component is 0 for Y, 1 for U and 2 for V. It is rounded to nearest for each pixel. A
//@   result is the mean of block x block pixels, rounded down, and goes to one of the output's
//@   interleaved channels.
#include "openvx/planes/range.h"
//@ require: component >= 0 && component <= 2 && (block == 1 || block == 2),
//@   "component must be from 0 to 2, and block 1 or 2"
//@ require: output_channel >= 0 && output_channel < output_channels,
//@   "output_channel must be one of the output's channels"
//@ let: input_width = block * width, input_height = block * height,
//@   output_row = output_channels * width
#include "frame.h"
#include "openvx/planes/output.h"
//@ usual: component = random(0, 2), block = 1, output_channels = 2, output_channel = 1
//@ sample 8: width = 19, height = 3, format = repeat, block = 2

kernel void khronos_openvx_color_to_yuv_u8(PLANES, int format, int bt601, int restricted,
                                           PLANE(uchar, output), int output_channels,
                                           int output_channel, int component, int block) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  int sum = 0;
  for (int i = 0; i < block * block; ++i) {
    const Color stored =
        stored_color(FRAME(format, bt601, restricted), block * x + i % 2, block * y + i / 2);
    const Color yuv = format <= RGBX ? rgb_to_yuv(stored, bt601, restricted) : stored;
    sum += component == 0 ? yuv.a : component == 1 ? yuv.b : yuv.c;
  }
  ROW(output, y)[output_channels * x + output_channel] = sum / (block * block);
}
