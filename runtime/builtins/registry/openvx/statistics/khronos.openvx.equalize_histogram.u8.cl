//@ entry: 1
//@ name: khronos.openvx.equalize_histogram.u8
//@ summary: Spreads the levels evenly from 0 to 255
//@ detail: A level becomes 255 times the share of pixels up to it, rounded to nearest. The pixels
//@   of the darkest level are not counted. An image of one level stays as it is.
#include "levels.h"
//@ let: output_row = width
#include "openvx/planes/output.h"

kernel void khronos_openvx_equalize_histogram_u8(PLANE(const uchar, input), int width, int height,
                                                 PLANE(uchar, output)) {
  uint counts[256];
  count_levels(input, input_offset, input_pitch, width, height, counts);
  uchar table[256];
  for (int level = 0; level < 256; ++level)
    table[level] = equalised(counts, level);
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      ROW(output, y)[x] = table[ROW(input, y)[x]];
}
