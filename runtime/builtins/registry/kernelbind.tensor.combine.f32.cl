//@ entry: 1
//@ name: kernelbind.tensor.combine.f32
//@ summary: Arithmetic on two strided or broadcast tensors, then an activation
//@ detail: output has no gaps. operation is 0: input1 + input2; 1: input1 - input2; 2: input1 *
//@   input2; 3: input1 / input2, within 2.5 ulp.
#include "common/activation.h"
#include "common/walk.h"
//@ require: operation >= 0 && operation <= 3, "there is no such operation"
//@ require: input1_offset + min(input1_stride0, 0) * (size0 - 1) + min(input1_stride1, 0) * (size1
//@   - 1) + min(input1_stride2, 0) * (size2 - 1) + min(input1_stride3, 0) * (size3 - 1) +
//@   min(input1_stride4, 0) * (size4 - 1) + min(input1_stride5, 0) * (size5 - 1) >= 0,
//@   "input1's strides lead before its start"
//@ length: input1 = input1_offset + 1 + max(input1_stride0, 0) * (size0 - 1) + max(input1_stride1,
//@   0) * (size1 - 1) + max(input1_stride2, 0) * (size2 - 1) + max(input1_stride3, 0) * (size3 - 1)
//@   + max(input1_stride4, 0) * (size4 - 1) + max(input1_stride5, 0) * (size5 - 1)
//@ require: input2_offset + min(input2_stride0, 0) * (size0 - 1) + min(input2_stride1, 0) * (size1
//@   - 1) + min(input2_stride2, 0) * (size2 - 1) + min(input2_stride3, 0) * (size3 - 1) +
//@   min(input2_stride4, 0) * (size4 - 1) + min(input2_stride5, 0) * (size5 - 1) >= 0,
//@   "input2's strides lead before its start"
//@ length: input2 = input2_offset + 1 + max(input2_stride0, 0) * (size0 - 1) + max(input2_stride1,
//@   0) * (size1 - 1) + max(input2_stride2, 0) * (size2 - 1) + max(input2_stride3, 0) * (size3 - 1)
//@   + max(input2_stride4, 0) * (size4 - 1) + max(input2_stride5, 0) * (size5 - 1)
//@ length: output = count
//@ tolerance: absolute = 1e-6, relative = 1e-5
//@ usual: input1_offset = 2000, input1_stride0 = random(-3, 9), input1_stride1 = random(-3, 9),
//@   input1_stride2 = random(-3, 9), input1_stride3 = random(-3, 9),
//@   input1_stride4 = random(-3, 9), input1_stride5 = random(-3, 9)
//@ usual: input2_offset = 2000, input2_stride0 = random(-3, 9), input2_stride1 = random(-3, 9),
//@   input2_stride2 = random(-3, 9), input2_stride3 = random(-3, 9),
//@   input2_stride4 = random(-3, 9), input2_stride5 = random(-3, 9)
//@ usual: operation = random(0, 3), activation = random(0, 6), activation_a = 0.2,
//@   activation_b = 0.6
//@ sample 4: size0 = 19, size1 = 3, operation = repeat
#include "common/operate.h"

kernel void kernelbind_tensor_combine_f32(global const float *input1, global const float *input2,
                                          global float *output, AXES(size), int input1_offset,
                                          AXES(input1_stride), int input2_offset,
                                          AXES(input2_stride), int operation, int activation,
                                          float activation_a, float activation_b) {
  const uint x = get_global_id(0), y = get_global_id(1), rest = get_global_id(2);
  const float a = input1[place_of(x, y, rest, AXES_OF(size), input1_offset, AXES_OF(input1_stride))];
  const float b = input2[place_of(x, y, rest, AXES_OF(size), input2_offset, AXES_OF(input2_stride))];
  output[((size_t)rest * size1 + y) * size0 + x] =
      activate(operate(a, b, operation), activation, activation_a, activation_b);
}
