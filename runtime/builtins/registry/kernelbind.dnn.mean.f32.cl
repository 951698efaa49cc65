//@ entry: 1
//@ name: kernelbind.dnn.mean.f32
//@ summary: The mean along one axis
//@ detail: input is outer x extent x inner, and output is outer x inner. The sum is in float, in
//@   any order.
#include "common/along_axis.h"
//@ range: inner, outer
//@ length: output = outer * inner
//@ tolerance: absolute = 1e-6

kernel void kernelbind_dnn_mean_f32(global const float *input, global float *output, int outer,
                                    int extent, int inner) {
  input += get_global_id(1) * extent * inner + get_global_id(0);
  // In blocks, so that a long axis loses little.
  float sum = 0;
  for (size_t start = 0; start < extent; start += 256) {
    float part = 0;
    for (size_t index = start; index < min(start + 256, (size_t)extent); ++index)
      part += input[index * inner];
    sum += part;
  }
  output[get_global_id(1) * inner + get_global_id(0)] = sum / extent;
}
