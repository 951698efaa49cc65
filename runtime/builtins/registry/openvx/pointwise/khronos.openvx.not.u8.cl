//@ entry: 1
//@ name: khronos.openvx.not.u8
//@ summary: output = ~input
#include "openvx/planes/unary.h"

kernel void khronos_openvx_not_u8(PLANE(const uchar, input), PLANE(uchar, output)) {
  HERE(output) = ~HERE(input);
}
