//@ entry: 1
//@ name: khronos.openvx.arithmetic.s16.s16.s16
//@ summary: Sum, difference, scaled product or absolute difference
#define NAME khronos_openvx_arithmetic_s16_s16_s16
#define FIRST short
#define SECOND short
#define RESULT short
#include "arithmetic.h"
