//@ detail: operation is 0 for input1 + input2, 1 for input1 - input2, 2 for input1 * input2 * scale
//@   and 3 for |input1 - input2|. The exact product is rounded toward zero, or to nearest even if
//@   round_to_even is set. A result that does not fit wraps, unless saturate is set.
#include "openvx/planes/binary.h"
//@ require: operation >= 0 && operation <= 3, "operation must be from 0 to 3"
//@ require: scale >= 0 && scale < 1 << 23, "scale must be at least 0, and below 2^23"
//@ let: formula = operation, weight = scale, saturates = saturate, rounds = round_to_even
//@ usual: operation = height % 2 ? 1 : 2, scale = 1.0 / 255, saturate = random(0, 1),
//@   round_to_even = random(0, 1)
//@ sample 4: width = 36, height = 2, scale = 1.0 / (1 << 3 * repeat), round_to_even = repeat < 2
#include "formulas.h"

kernel void NAME(PLANE(const FIRST, input1), PLANE(const SECOND, input2), PLANE(RESULT, output),
                 int operation, float scale, int saturate, int round_to_even) {
  const int value = combine(operation, HERE(input1), HERE(input2), scale, round_to_even);
  HERE(output) = NARROW(RESULT, value, saturate);
}
