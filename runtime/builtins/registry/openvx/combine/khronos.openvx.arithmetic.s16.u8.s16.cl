//@ entry: 1
//@ name: khronos.openvx.arithmetic.s16.u8.s16
//@ summary: Sum, difference, scaled product or absolute difference
#define NAME khronos_openvx_arithmetic_s16_u8_s16
#define FIRST short
#define SECOND uchar
#define RESULT short
#include "arithmetic.h"
