// What lets one kernel serve both the quantised layer and its sums.
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.i8*
//@ define: IS_QUANTIZED = type(output) == "char"
//@ options: -w
#include "common/quantized_output.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")

#if IS_QUANTIZED
#define RESULT_PARAMETERS                                                                          \
  global char *output, global const float *multiplier, global const char *residual,                \
      OUTPUT_PARAMETERS
#define RESULT_ARGUMENTS output, multiplier, residual, OUTPUT_ARGUMENTS
#else
#define RESULT_PARAMETERS global int *output
#define RESULT_ARGUMENTS output
#endif
