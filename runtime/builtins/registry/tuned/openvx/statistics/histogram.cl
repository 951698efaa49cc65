//@ tuned: 1
//@ serves: khronos.openvx.histogram.u8
#include "levels.h"
//@ pass: fill_bins(totals, output, bins, first, range) global(bins) local(1)

kernel void fill_bins(global const uint *totals, global uint *output, int bins, int first,
                      uint range) {
  output[get_global_id(0)] = count_in_bin(totals, get_global_id(0), bins, first, range);
}
