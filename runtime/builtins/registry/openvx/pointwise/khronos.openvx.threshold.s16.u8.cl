//@ entry: 1
//@ name: khronos.openvx.threshold.s16.u8
#define NAME khronos_openvx_threshold_s16_u8
#define PIXEL short
#include "threshold.h"
