//@ entry: 1
//@ name: khronos.openvx.warp_affine.u8
//@ summary: Samples the input at (x, y, 1) times a matrix of 3 rows and 2 columns
#include "warp.h"
//@ length: matrix = 6

kernel void khronos_openvx_warp_affine_u8(PLANE(const uchar, input), int input_width,
                                          int input_height, PLANE(uchar, output),
                                          global const float *matrix, int interpolation,
                                          int border) {
  const float2 at = (float)get_global_id(0) * vload2(0, matrix) +
                    (float)get_global_id(1) * vload2(1, matrix) + vload2(2, matrix);
  HERE(output) =
      sample_anywhere(IMAGE(input, input_width, input_height, border), at.x, at.y, interpolation);
}
