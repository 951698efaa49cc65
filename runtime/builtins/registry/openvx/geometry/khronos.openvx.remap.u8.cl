//@ entry: 1
//@ name: khronos.openvx.remap.u8
//@ summary: Samples the input at a given (x, y) for each pixel
#include "warp.h"
//@ length: points = 2 * width * height
//@ data: points = pick(uniform(-2, 12), uniform(-2, 12), nan, inf)

kernel void khronos_openvx_remap_u8(PLANE(const uchar, input), int input_width, int input_height,
                                    PLANE(uchar, output), global const float *points,
                                    int interpolation, int border) {
  const float2 at = vload2(get_global_id(1) * get_global_size(0) + get_global_id(0), points);
  HERE(output) =
      sample_anywhere(IMAGE(input, input_width, input_height, border), at.x, at.y, interpolation);
}
