//@ entry: 1
//@ name: khronos.openvx.warp_affine.u8
//@ summary: Samples the input at (x, y, 1) times a matrix of 3 rows and 2 columns
#include "warp.h"
//@ length: matrix = 6

float2 transformed(global const float *matrix) {
  return (float)get_global_id(0) * vload2(0, matrix) +
         (float)get_global_id(1) * vload2(1, matrix) + vload2(2, matrix);
}

WARP_KERNEL(khronos_openvx_warp_affine_u8, matrix, transformed)
