//@ tuned: 1
//@ serves: khronos.openvx.*3x3.u8
//@ define: OUT = "uchar", FIRST = formula
#include "window.h"
//@ pass: filter(input, input_offset, input_pitch, output, output_offset, output_pitch, null, 0, 0,
//@   width, height, border) global(items_x, items_y) local(group_x, group_y)
