//@ entry: 1
//@ name: khronos.openvx.threshold.u8
#define NAME khronos_openvx_threshold_u8
#define PIXEL uchar
#include "threshold.h"
