//@ entry: 1
//@ name: khronos.openvx.bitwise.u8
//@ summary: And, or, or exclusive or
//@ detail: operation is 0 for input1 & input2, 1 for input1 | input2 and 2 for input1 ^ input2.
#include "openvx/planes/binary.h"
//@ require: operation >= 0 && operation <= 2, "operation must be from 0 to 2"
//@ let: formula = 4 + operation, weight = 0.0, saturates = 0, rounds = 0
//@ usual: operation = height % 3
#include "formulas.h"

kernel void khronos_openvx_bitwise_u8(PLANE(const uchar, input1), PLANE(const uchar, input2),
                                      PLANE(uchar, output), int operation) {
  HERE(output) = combine(AND + operation, HERE(input1), HERE(input2), 0, 0);
}
