// kernelbind.dnn.quantize to elements of type QUANTIZED.
//@ detail: The tensors are outer x extent x inner, and scale and zero_point have a value for each
//@   index of the middle axis. The quotient is rounded to nearest even; that of a NaN is 0.
#include "along_axis.h"
//@ range: inner, extent, outer
//@ length: scale = extent, zero_point = extent, output = length(input)
//@ data: scale = uniform(0.004, 0.1)

kernel void NAME(global const float *input, global const float *scale,
                 global const QUANTIZED *zero_point, global QUANTIZED *output, int outer, int extent,
                 int inner) {
  const size_t index = get_global_id(1);
  const size_t at = (get_global_id(2) * extent + index) * inner + get_global_id(0);
  // A device may divide 2.5 ulp wrongly, which would move a tie.
  float quotient = input[at] / scale[index];
  const float correction = fma(-quotient, scale[index], input[at]) / scale[index];
  quotient += isfinite(correction) ? correction : 0;
  const float bounded = isnan(quotient) ? 0 : clamp(quotient, -512.0f, 512.0f);
  output[at] = SATURATE((int)rint(bounded) + zero_point[index]);
}
