//@ entry: 1
//@ name: khronos.openvx.tensor_convert_depth
//@ summary: output = (input - offset) / norm, between any two types
//@ detail: A type is 0 for uchar, 1 for char, 2 for short and 3 for float. Offsets and pitches
//@   count bytes. The result is computed in float. For an integer it is rounded toward zero, and
//@   wraps unless saturate is set.
#include "openvx/planes/range.h"
//@ require: min(input_type, output_type) >= 0 && max(input_type, output_type) <= 3,
//@   "a type must be from 0 to 3"
//@ require: norm != 0, "norm must not be zero"
//@ let: input_size = max(1, 2 * input_type - 2), output_size = max(1, 2 * output_type - 2),
//@   input_row = width * input_size, input_height = height, output_row = width * output_size
//@ require: input_offset % input_size == 0 && input_pitch % input_size == 0 &&
//@   output_offset % output_size == 0 && output_pitch % output_size == 0,
//@   "offsets and pitches must be multiples of an element's size"
#include "openvx/planes/input.h"
#include "openvx/planes/output.h"
//@ usual: input_type = height % 2 ? 2 : 0, output_type = height % 2 ? 1 : 3, norm = pick(0.5,
//@   64.0), offset = uniform(-10, 128), saturate = random(0, 1)
//@ sample: width = 40, height = 2, input_type = 3, output_type = 2
#include "openvx/planes/plane.h"
#include "truncate.h"

kernel void khronos_openvx_tensor_convert_depth(PLANE(const uchar, input), PLANE(uchar, output),
                                                int input_type, int output_type, float norm,
                                                float offset, int saturate) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  const float given = input_type == 0   ? ROW(input, y)[x]
                      : input_type == 1 ? ((global const char *)ROW(input, y))[x]
                      : input_type == 2 ? ((global const short *)ROW(input, y))[x]
                                        : ((global const float *)ROW(input, y))[x];
  const float value = (given - offset) / norm;
  if (output_type == 0)
    ROW(output, y)[x] = NARROW(uchar, truncated(value), saturate);
  else if (output_type == 1)
    ((global char *)ROW(output, y))[x] = NARROW(char, truncated(value), saturate);
  else if (output_type == 2)
    ((global short *)ROW(output, y))[x] = NARROW(short, truncated(value), saturate);
  else
    ((global float *)ROW(output, y))[x] = value;
}
