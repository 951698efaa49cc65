//@ tuned: 1
//@ serves: khronos.openvx.convert_depth.*
#include "pixels.h"
//@ define: A = type(input), OUT = type(output)
//@ pass: map(input, input_offset, input_pitch, null, 0, 0, output, output_offset, output_pitch,
//@   width, height, 1 << left, right, saturates) global(items_x, items_y) local(group_x, group_y)

#define PARAMETERS , int factor, int right, int saturates
#define APPLY(a, b, out) *out = NARROW(OUT, *a * factor >> right, saturates)
#include "map.h"
