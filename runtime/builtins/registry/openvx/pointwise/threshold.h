//@ summary: true_value where lower <= input <= upper, and false_value elsewhere
#include "openvx/planes/unary.h"
//@ usual: lower = random(0, 100), upper = pick(200, 32767), true_value = 200, false_value = 3

kernel void NAME(PLANE(const PIXEL, input), PLANE(uchar, output), int lower, int upper,
                 uchar true_value, uchar false_value) {
  HERE(output) = lower <= HERE(input) && HERE(input) <= upper ? true_value : false_value;
}
