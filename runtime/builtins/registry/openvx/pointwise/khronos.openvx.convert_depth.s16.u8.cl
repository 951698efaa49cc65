//@ entry: 1
//@ name: khronos.openvx.convert_depth.s16.u8
//@ summary: output = input >> shift, which wraps or saturates
#include "shift.h"
//@ let: left = 0, right = shift, saturates = saturate
//@ usual: saturate = height % 2

kernel void khronos_openvx_convert_depth_s16_u8(PLANE(const short, input), PLANE(uchar, output),
                                                int shift, int saturate) {
  HERE(output) = NARROW(uchar, HERE(input) >> shift, saturate);
}
