//@ entry: 1
//@ name: khronos.openvx.histogram.u8
//@ summary: Counts the pixels in each of `bins` equal parts of a range of levels
//@ detail: A pixel counts in bin (input - first) * bins / range, if it is one of the `range` levels
//@   from `first` on.
#include "levels.h"
//@ require: bins > 0 && range > 0, "bins and range must be positive"
//@ length: output = bins
//@ usual: bins = random(1, 20), first = random(-5, 50), range = random(100, 300)

kernel void khronos_openvx_histogram_u8(PLANE(const uchar, input), int width, int height,
                                        global uint *output, int bins, int first, uint range) {
  uint counts[256];
  count_levels(input, input_offset, input_pitch, width, height, counts);
  for (int bin = 0; bin < bins; ++bin)
    output[bin] = count_in_bin(counts, bin, bins, first, range);
}
