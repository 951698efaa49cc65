// kernelbind.dnn.dequantize from elements of type QUANTIZED.
//@ detail: The tensors are outer x extent x inner, and scale and zero_point have a value for each
//@   index of the middle axis.
#include "along_axis.h"
//@ range: inner, extent, outer
//@ length: scale = extent, zero_point = extent, output = length(input)

kernel void NAME(global const QUANTIZED *input, global const float *scale,
                 global const QUANTIZED *zero_point, global float *output, int outer, int extent,
                 int inner) {
  const size_t index = get_global_id(1);
  const size_t at = (get_global_id(2) * extent + index) * inner + get_global_id(0);
  output[at] = (input[at] - zero_point[index]) * scale[index];
}
