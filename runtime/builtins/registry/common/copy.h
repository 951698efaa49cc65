// kernelbind.tensor.copy for elements of type ELEMENT.
//@ detail: This transposes, slices, broadcasts and joins. The rest of output keeps its contents.
#include "walk.h"
//@ require: input_offset + min(input_stride0, 0) * (size0 - 1) + min(input_stride1, 0) * (size1 -
//@   1) + min(input_stride2, 0) * (size2 - 1) + min(input_stride3, 0) * (size3 - 1) +
//@   min(input_stride4, 0) * (size4 - 1) + min(input_stride5, 0) * (size5 - 1) >= 0,
//@   "input's strides lead before its start"
//@ length: input = input_offset + 1 + max(input_stride0, 0) * (size0 - 1) + max(input_stride1, 0) *
//@   (size1 - 1) + max(input_stride2, 0) * (size2 - 1) + max(input_stride3, 0) * (size3 - 1) +
//@   max(input_stride4, 0) * (size4 - 1) + max(input_stride5, 0) * (size5 - 1)
//@ let: span0 = 1 + output_stride0 * (size0 - 1)
//@ let: span1 = span0 + output_stride1 * (size1 - 1)
//@ let: span2 = span1 + output_stride2 * (size2 - 1)
//@ let: span3 = span2 + output_stride3 * (size3 - 1)
//@ let: span4 = span3 + output_stride4 * (size4 - 1)
//@ let: span5 = span4 + output_stride5 * (size5 - 1)
//@ require: output_offset >= 0 && (size0 == 1 || output_stride0 > 0) &&
//@   (size1 == 1 || output_stride1 >= span0) && (size2 == 1 || output_stride2 >= span1) &&
//@   (size3 == 1 || output_stride3 >= span2) && (size4 == 1 || output_stride4 >= span3) &&
//@   (size5 == 1 || output_stride5 >= span4),
//@   "each of output's strides must step over the faster axes"
//@ length: output = output_offset + span5
//@ usual: input_offset = 2000, input_stride0 = random(-3, 9), input_stride1 = random(-3, 9),
//@   input_stride2 = random(-3, 9), input_stride3 = random(-3, 9), input_stride4 = random(-3, 9),
//@   input_stride5 = random(-3, 9)
//@ usual: output_offset = random(0, 3), output_stride0 = random(1, 2),
//@   output_stride1 = output_stride0 * size0, output_stride2 = output_stride1 * size1,
//@   output_stride3 = output_stride2 * size2, output_stride4 = output_stride3 * size3,
//@   output_stride5 = output_stride4 * size4

kernel void NAME(global const ELEMENT *input, global ELEMENT *output, AXES(size), int input_offset,
                 AXES(input_stride), int output_offset, AXES(output_stride)) {
  const uint x = get_global_id(0), y = get_global_id(1), rest = get_global_id(2);
  output[place_of(x, y, rest, AXES_OF(size), output_offset, AXES_OF(output_stride))] =
      input[place_of(x, y, rest, AXES_OF(size), input_offset, AXES_OF(input_stride))];
}
