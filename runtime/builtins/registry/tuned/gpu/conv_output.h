// What the convolutions share: their limits, and the way from a sum to the output. A kernel's
// OUTPUT_PARAMETERS are (output, null, output, alpha, beta), or for the fused entry (output, bias,
// residual, activation_a, activation_b). Sizes are arguments, so a new image size needs no build.
//@ suits: device.kind == "gpu"
//@ when: input_n > 0 && max(length(input), length(weights), length(output)) < 2000000000
//@ define: IS_HALF = type(input) == "half", IS_FUSED = matches(entry, "*.fused.*")
//@ define: ACTIVATION = IS_FUSED ? activation : 0, HAS_ADDEND = IS_FUSED ? add_residual : beta != 0
//@ let: filters = filt_k / groups, pixels = output_h * output_w
#include "common/activate.h"
#include "elements.h"

// The addend may be the output, so stores hold up later loads: finish all values, then store them.
#define OUTPUT_PARAMETERS                                                                          \
  global ELEMENT *output, global const float *bias, global const ELEMENT *addend, float a, float b
#define OUTPUT_ARGUMENTS output, bias, addend, a, b

INLINE float combine(float sum, float added, int filter, OUTPUT_PARAMETERS) {
  sum = IS_FUSED ? sum + bias[filter] : a * sum;
  if (HAS_ADDEND)
    sum += IS_FUSED ? added : b * added;
  return activate(sum, ACTIVATION, a, b);
}

INLINE float finish(float sum, int filter, int at, OUTPUT_PARAMETERS) {
  return combine(sum, HAS_ADDEND ? load(addend, at) : 0, filter, OUTPUT_ARGUMENTS);
}

INLINE float4 finish4(float4 sums, int filter, int at, OUTPUT_PARAMETERS) {
  const float4 added = HAS_ADDEND ? load4(addend, at) : 0;
  return (float4)(combine(sums.x, added.x, filter, OUTPUT_ARGUMENTS),
                  combine(sums.y, added.y, filter, OUTPUT_ARGUMENTS),
                  combine(sums.z, added.z, filter, OUTPUT_ARGUMENTS),
                  combine(sums.w, added.w, filter, OUTPUT_ARGUMENTS));
}
