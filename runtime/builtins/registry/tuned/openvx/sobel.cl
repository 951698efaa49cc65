//@ tuned: 1
//@ serves: khronos.openvx.sobel3x3.u8.s16
//@ when: dx_pitch || dy_pitch
//@ let: both = dx_pitch && dy_pitch
//@ define: OUT = "short", FIRST = dx_pitch ? "sobel_x" : "sobel_y", BOTH = both
#if BOTH
#define SECOND sobel_y
#endif
#include "window.h"
//@ pass: filter(input, input_offset, input_pitch, dx, dx_offset, dx_pitch, dy, both * dy_offset,
//@   dy_pitch, width, height, border) global(items_x, items_y) local(group_x, group_y) if(dx_pitch)
//@ pass: filter(input, input_offset, input_pitch, dy, dy_offset, dy_pitch, null, 0, 0, width,
//@   height, border) global(items_x, items_y) local(group_x, group_y) if(!dx_pitch)
