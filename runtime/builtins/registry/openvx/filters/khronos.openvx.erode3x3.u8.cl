//@ entry: 1
//@ name: khronos.openvx.erode3x3.u8
//@ summary: The least of 3 x 3 pixels
//@ let: formula = "erode"
#define NAME khronos_openvx_erode3x3_u8
#define FORMULA erode
#include "filter.h"
