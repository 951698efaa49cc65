//@ entry: 1
//@ name: khronos.openvx.sobel3x3.u8.s16
//@ summary: Sobel's gradients, rightward and downward
//@ detail: An output whose pitch is 0 is left out, and may be null.
#include "openvx/planes/range.h"
//@ let: input_row = width, input_height = height, last_row = max(height - 1, 0)
#include "openvx/planes/input.h"
#include "openvx/planes/border.h"
//@ require: min(dx_offset, dy_offset) >= 0 && (dx_pitch == 0 || dx_pitch >= width) &&
//@   (dy_pitch == 0 || dy_pitch >= width),
//@   "an output's offset must not be negative, and its pitch must be 0 or at least a row"
//@ length: dx = dx_pitch ? dx_offset + last_row * dx_pitch + width : 0,
//@   dy = dy_pitch ? dy_offset + last_row * dy_pitch + width : 0
//@ usual: dx_offset = 8, dx_pitch = 96, dy_offset = height % 2, dy_pitch = 88
//@ sample: width = 70, height = 6, dx_pitch = 0
#include "openvx/planes/plane.h"
#include "formulas.h"

kernel void khronos_openvx_sobel3x3_u8_s16(PLANE(const uchar, input), PLANE(short, dx),
                                           PLANE(short, dy), int border) {
  int window[9];
  read_window(IMAGE(input, get_global_size(0), get_global_size(1), border), get_global_id(0),
              get_global_id(1), window);
  if (dx_pitch)
    HERE(dx) = sobel_x(window);
  if (dy_pitch)
    HERE(dy) = sobel_y(window);
}
