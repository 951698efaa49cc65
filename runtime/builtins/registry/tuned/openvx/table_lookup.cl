//@ tuned: 1
//@ serves: khronos.openvx.table_lookup.*
#include "pixels.h"
//@ define: A = type(input), OUT = type(output)
//@ pass: map(input, input_offset, input_pitch, null, 0, 0, output, output_offset, output_pitch,
//@   width, height, table, count, table_offset) global(items_x, items_y) local(group_x, group_y)

#define PARAMETERS , global const OUT *restrict table, int count, int table_offset
#define APPLY(a, b, out) *out = table[between(table_offset + *a, 0, count - 1)]
#include "map.h"
