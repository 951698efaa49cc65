//@ tuned: 1
//@ serves: khronos.openvx.scale_image.u8
//@ when: interpolation < 2
#include "gather.h"
//@ define: INTERPOLATION = interpolation, REPEATS_EDGE = border < 0
//@ pass: scale(input, input_offset, input_pitch, input_width, input_height, output, output_offset,
//@   output_pitch, width, height, border) global(items_x, items_y) local(group_x, group_y)
#include "openvx/geometry/interpolate.h"

KERNEL void scale(DISTINCT_PLANE(const uchar, input), int input_width, int input_height,
                  DISTINCT_PLANE(uchar, output), int width, int height, int border) {
  const Image image = IMAGE(input, input_width, input_height, REPEATS_EDGE ? -1 : border);
  FOR_MY_ROWS(y) FOR_MY_COLUMNS(x)
    ROW(output, y)[x] = interpolate(image, scaled_position(x, input_width, width),
                                    scaled_position(y, input_height, height), INTERPOLATION);
}
