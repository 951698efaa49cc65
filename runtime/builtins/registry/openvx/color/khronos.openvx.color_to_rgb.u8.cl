//@ entry: 1
//@ name: khronos.openvx.color_to_rgb.u8
//@ summary: Converts a colour image to RGB, or with 4 channels to RGBX
//@ detail: Results are rounded to nearest, and X is 255.
#include "openvx/planes/range.h"
//@ require: output_channels == 3 || output_channels == 4, "output_channels must be 3 or 4"
//@ let: input_width = width, input_height = height, output_row = output_channels * width
#include "frame.h"
#include "openvx/planes/output.h"
//@ tolerance: absolute = 1
//@ usual: output_channels = 3
//@ sample 8: width = 38, height = 6, format = repeat, output_channels = 4, bt601 = 1, restricted = 1

kernel void khronos_openvx_color_to_rgb_u8(PLANES, int format, int bt601, int restricted,
                                           PLANE(uchar, output), int output_channels) {
  const Color rgb = rgb_at(FRAME(format, bt601, restricted), get_global_id(0), get_global_id(1));
  global uchar *to = ROW(output, get_global_id(1)) + output_channels * get_global_id(0);
  to[0] = rgb.a, to[1] = rgb.b, to[2] = rgb.c;
  if (output_channels == 4)
    to[3] = 255;
}
