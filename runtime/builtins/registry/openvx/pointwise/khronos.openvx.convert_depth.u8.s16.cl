//@ entry: 1
//@ name: khronos.openvx.convert_depth.u8.s16
//@ summary: output = input << shift
#include "shift.h"
//@ let: left = shift, right = 0, saturates = 0

kernel void khronos_openvx_convert_depth_u8_s16(PLANE(const uchar, input), PLANE(short, output),
                                                int shift) {
  HERE(output) = HERE(input) << shift;
}
