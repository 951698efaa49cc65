//@ entry: 1
//@ name: khronos.openvx.min_max_loc.s16
#define NAME khronos_openvx_min_max_loc_s16
#define PIXEL short
#include "min_max_loc.h"
