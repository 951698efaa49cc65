//@ tuned: 1
//@ serves: khronos.openvx.not.u8
#include "pixels.h"
//@ define: A = "uchar", OUT = "uchar"
//@ pass: map(input, input_offset, input_pitch, null, 0, 0, output, output_offset, output_pitch,
//@   width, height) global(items_x, items_y) local(group_x, group_y)

#define PARAMETERS
#define APPLY(a, b, out) *out = ~*a
#include "map.h"
