// A unit is two pixels, which share their U and V.
//@ tuned: 1
//@ name: vectors
//@ serves: khronos.openvx.color_to_rgb.u8
//@ when: (format == 2 || format == 3) && width % 2 == 0
//@ let: across = ceil_div(width, 16)
#include "grid.h"
//@ define: A = "uchar", B = "uchar", OUT = "uchar", A_COUNT = 2, B_COUNT = 2, B_ROWS = 2,
//@   OUT_COUNT = 2 * output_channels, U_PLACE = format - 2, BT601 = bt601 != 0,
//@   RESTRICTED = restricted != 0
//@ pass: map(plane0, plane0_offset, plane0_pitch, plane1, plane1_offset, plane1_pitch, output,
//@   output_offset, output_pitch, width / 2, height) global(items_x, items_y)
//@   local(group_x, group_y)
#include "openvx/color/formulas.h"

INLINE void convert(int y, const uchar *chroma, uchar *out) {
  const Color rgb = yuv_to_rgb((Color){y, chroma[U_PLACE], chroma[1 - U_PLACE]}, BT601, RESTRICTED);
  out[0] = rgb.a, out[1] = rgb.b, out[2] = rgb.c;
  if (OUT_COUNT == 8)
    out[3] = 255;
}

#define PARAMETERS
#define APPLY(a, b, out) convert(a[0], b, out), convert(a[1], b, out + OUT_COUNT / 2)
#include "map.h"
