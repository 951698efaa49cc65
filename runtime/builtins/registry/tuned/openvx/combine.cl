//@ tuned: 1
//@ serves: khronos.openvx.arithmetic.*, khronos.openvx.bitwise.u8, khronos.openvx.magnitude.s16,
//@   khronos.openvx.phase.s16.u8, khronos.openvx.weighted_average.u8
#include "pixels.h"
//@ define: A = type(input1), B = type(input2), OUT = type(output), FORMULA = formula
//@ pass: map(input1, input1_offset, input1_pitch, input2, input2_offset, input2_pitch, output,
//@   output_offset, output_pitch, width, height, weight, saturates, rounds)
//@   global(items_x, items_y) local(group_x, group_y)
#include "openvx/combine/formulas.h"

#define PARAMETERS , float weight, int saturates, int rounds
#define APPLY(a, b, out) *out = NARROW(OUT, combine(FORMULA, *a, *b, weight, rounds), saturates)
#include "map.h"
