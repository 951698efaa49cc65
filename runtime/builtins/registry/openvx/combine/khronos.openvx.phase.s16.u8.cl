//@ entry: 1
//@ name: khronos.openvx.phase.s16.u8
//@ summary: The direction of the gradient (input1, input2), in 256ths of a turn
//@ detail: atan2(input2, input1) is computed in float, and rounded to nearest. No gradient gives 0.
#include "openvx/planes/binary.h"
//@ let: formula = 9, weight = 0.0, saturates = 0, rounds = 0
#include "formulas.h"

kernel void khronos_openvx_phase_s16_u8(PLANE(const short, input1), PLANE(const short, input2),
                                        PLANE(uchar, output)) {
  HERE(output) = phase(HERE(input1), HERE(input2));
}
