//@ entry: 1
//@ name: khronos.openvx.median3x3.u8
//@ summary: The median of 3 x 3 pixels
//@ let: formula = "median"
#define NAME khronos_openvx_median3x3_u8
#define FORMULA median
#include "filter.h"
