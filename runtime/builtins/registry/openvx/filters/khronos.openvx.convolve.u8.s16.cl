//@ entry: 1
//@ name: khronos.openvx.convolve.u8.s16
#define NAME khronos_openvx_convolve_u8_s16
#define PIXEL short
#include "convolve.h"
