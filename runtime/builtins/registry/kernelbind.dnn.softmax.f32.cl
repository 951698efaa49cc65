//@ entry: 1
//@ name: kernelbind.dnn.softmax.f32
//@ summary: Softmax along one axis
//@ detail: The tensors are outer x extent x inner. Along the middle axis, output = exp(input - the
//@   largest input), over the sum of those, which is in float and in any order.
#include "common/along_axis.h"
//@ range: inner, outer
//@ length: output = length(input)
//@ in-place: output, input
//@ tolerance: absolute = 1e-9, relative = 2e-5
//@ data: input = 1000 + uniform(-8, 8)

kernel void kernelbind_dnn_softmax_f32(global const float *input, global float *output, int outer,
                                       int extent, int inner) {
  const size_t first = get_global_id(1) * extent * inner + get_global_id(0);
  const size_t end = first + (size_t)extent * inner;
  float largest = -INFINITY, sum = 0;
  for (size_t at = first; at < end; at += inner)
    largest = fmax(largest, input[at]);
  for (size_t at = first; at < end; at += inner)
    sum += output[at] = exp(input[at] - largest);
  for (size_t at = first; at < end; at += inner)
    output[at] /= sum;
}
