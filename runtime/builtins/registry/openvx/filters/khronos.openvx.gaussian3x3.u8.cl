//@ entry: 1
//@ name: khronos.openvx.gaussian3x3.u8
//@ summary: The mean of 3 x 3 pixels, weighted 1, 2, 1 each way and rounded down
//@ let: formula = "gaussian"
#define NAME khronos_openvx_gaussian3x3_u8
#define FORMULA gaussian
#include "filter.h"
