//@ entry: 1
//@ name: khronos.openvx.box3x3.u8
//@ summary: The mean of 3 x 3 pixels, rounded down
//@ let: formula = "box"
#define NAME khronos_openvx_box3x3_u8
#define FORMULA box
#include "filter.h"
