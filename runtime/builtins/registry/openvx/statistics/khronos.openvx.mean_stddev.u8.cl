//@ entry: 1
//@ name: khronos.openvx.mean_stddev.u8
//@ summary: The mean of the pixels, and their standard deviation
//@ detail: The variance is the mean of the squared differences.
#include "levels.h"
//@ length: mean = 1, deviation = 1
//@ tolerance: relative = 1e-6

kernel void khronos_openvx_mean_stddev_u8(PLANE(const uchar, input), int width, int height,
                                          global float *mean, global float *deviation) {
  uint counts[256];
  count_levels(input, input_offset, input_pitch, width, height, counts);
  write_moments(counts, mean, deviation);
}
