//@ tuned: 1
//@ serves: khronos.openvx.copy_channel.u8
//@ when: output_channels == 1 && input_channels <= 4
#include "pixels.h"
//@ define: A = "uchar", OUT = "uchar", A_COUNT = input_channels, CHANNEL = input_channel
//@ pass: map(input, input_offset, input_pitch, null, 0, 0, output, output_offset, output_pitch,
//@   width, height) global(items_x, items_y) local(group_x, group_y)

#define PARAMETERS
#define APPLY(a, b, out) *out = a[CHANNEL]
#include "map.h"
