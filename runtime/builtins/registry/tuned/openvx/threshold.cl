//@ tuned: 1
//@ serves: khronos.openvx.threshold.*
#include "pixels.h"
//@ define: A = type(input), OUT = "uchar"
//@ pass: map(input, input_offset, input_pitch, null, 0, 0, output, output_offset, output_pitch,
//@   width, height, lower, upper, true_value, false_value)
//@   global(items_x, items_y) local(group_x, group_y)

#define PARAMETERS , int lower, int upper, uchar true_value, uchar false_value
#define APPLY(a, b, out) *out = lower <= *a && *a <= upper ? true_value : false_value
#include "map.h"
