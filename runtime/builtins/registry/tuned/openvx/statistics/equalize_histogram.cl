//@ tuned: 1
//@ serves: khronos.openvx.equalize_histogram.u8
#include "levels.h"
//@ define: A = "uchar", OUT = "uchar"
//@ scratch: table = 256
//@ pass: fill_table(totals, table) global(256)
//@ pass: map(input, input_offset, input_pitch, null, 0, 0, output, output_offset, output_pitch,
//@   width, height, table) global(items_x, items_y) local(group_x, group_y)

kernel void fill_table(global const uint *totals, global uchar *table) {
  table[get_global_id(0)] = equalised(totals, get_global_id(0));
}

#define PARAMETERS , global const uchar *restrict table
#define APPLY(a, b, out) *out = table[*a]
#include "tuned/openvx/map.h"
