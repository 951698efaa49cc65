//@ entry: 1
//@ name: khronos.openvx.dilate3x3.u8
//@ summary: The greatest of 3 x 3 pixels
//@ let: formula = "dilate"
#define NAME khronos_openvx_dilate3x3_u8
#define FORMULA dilate
#include "filter.h"
