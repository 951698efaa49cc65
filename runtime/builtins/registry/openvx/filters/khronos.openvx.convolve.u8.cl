//@ entry: 1
//@ name: khronos.openvx.convolve.u8
#define NAME khronos_openvx_convolve_u8
#define PIXEL uchar
#include "convolve.h"
