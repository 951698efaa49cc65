//@ entry: 1
//@ name: khronos.openvx.min_max_loc.u8
#define NAME khronos_openvx_min_max_loc_u8
#define PIXEL uchar
#include "min_max_loc.h"
