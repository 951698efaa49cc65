//@ entry: 1
//@ name: khronos.openvx.warp_perspective.u8
//@ summary: Samples the input at (x, y, 1) times a 3 x 3 matrix, in homogeneous coordinates
#include "warp.h"
//@ length: matrix = 9

float2 projected(global const float *matrix) {
  const float3 at = (float)get_global_id(0) * vload3(0, matrix) +
                    (float)get_global_id(1) * vload3(1, matrix) + vload3(2, matrix);
  return at.xy / at.z;
}

WARP_KERNEL(khronos_openvx_warp_perspective_u8, matrix, projected)
