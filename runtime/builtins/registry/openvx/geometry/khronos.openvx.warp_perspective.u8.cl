//@ entry: 1
//@ name: khronos.openvx.warp_perspective.u8
//@ summary: Samples the input at (x, y, 1) times a 3 x 3 matrix, in homogeneous coordinates
#include "warp.h"
//@ length: matrix = 9

kernel void khronos_openvx_warp_perspective_u8(PLANE(const uchar, input), int input_width,
                                               int input_height, PLANE(uchar, output),
                                               global const float *matrix, int interpolation,
                                               int border) {
  const float3 at = (float)get_global_id(0) * vload3(0, matrix) +
                    (float)get_global_id(1) * vload3(1, matrix) + vload3(2, matrix);
  HERE(output) = sample_anywhere(IMAGE(input, input_width, input_height, border), at.x / at.z,
                                 at.y / at.z, interpolation);
}
