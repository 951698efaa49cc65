//@ tuned: 1
//@ serves: khronos.openvx.mean_stddev.u8
#include "levels.h"
//@ pass: moments(totals, mean, deviation) global(1)

kernel void moments(global const uint *totals, global float *mean, global float *deviation) {
  write_moments(totals, mean, deviation);
}
