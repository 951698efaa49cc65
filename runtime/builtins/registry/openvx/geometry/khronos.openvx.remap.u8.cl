//@ entry: 1
//@ name: khronos.openvx.remap.u8
//@ summary: Samples the input at a given (x, y) for each pixel
#include "warp.h"
//@ length: points = 2 * width * height
//@ data: points = pick(uniform(-2, 12), uniform(-2, 12), nan, inf)

float2 listed(global const float *points) {
  return vload2(get_global_id(1) * get_global_size(0) + get_global_id(0), points);
}

WARP_KERNEL(khronos_openvx_remap_u8, points, listed)
