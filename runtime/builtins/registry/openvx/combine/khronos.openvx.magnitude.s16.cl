//@ entry: 1
//@ name: khronos.openvx.magnitude.s16
//@ summary: The length of the gradient (input1, input2)
//@ detail: The exact length is rounded to nearest, and saturates.
#include "openvx/planes/binary.h"
//@ let: formula = 8, weight = 0.0, saturates = 1, rounds = 0
#include "formulas.h"

kernel void khronos_openvx_magnitude_s16(PLANE(const short, input1), PLANE(const short, input2),
                                         PLANE(short, output)) {
  HERE(output) = NARROW(short, magnitude(HERE(input1), HERE(input2)), true);
}
