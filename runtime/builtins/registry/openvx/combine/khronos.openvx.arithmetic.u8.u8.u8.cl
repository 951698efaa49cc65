//@ entry: 1
//@ name: khronos.openvx.arithmetic.u8.u8.u8
//@ summary: Sum, difference, scaled product or absolute difference
#define NAME khronos_openvx_arithmetic_u8_u8_u8
#define FIRST uchar
#define SECOND uchar
#define RESULT uchar
#include "arithmetic.h"
