//@ entry: 1
//@ name: khronos.openvx.weighted_average.u8
//@ summary: output = alpha * input1 + (1 - alpha) * input2
//@ detail: The result is computed in float, and rounded toward zero.
#include "openvx/planes/binary.h"
//@ require: alpha >= 0 && alpha <= 1, "alpha must be from 0 to 1"
//@ let: formula = 7, weight = alpha, saturates = 0, rounds = 0
//@ usual: alpha = uniform(0, 1)
#include "formulas.h"

kernel void khronos_openvx_weighted_average_u8(PLANE(const uchar, input1),
                                               PLANE(const uchar, input2), PLANE(uchar, output),
                                               float alpha) {
  HERE(output) = combine(WEIGHTED_AVERAGE, HERE(input1), HERE(input2), alpha, 0);
}
