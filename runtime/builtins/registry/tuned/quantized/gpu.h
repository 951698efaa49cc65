// What the GPUs' quantised layers share.
//@ suits: device.kind == "gpu"
//@ needs: device.max_group_items >= 256
//@ when: max(length(input), length(output), length(weights)) < (1 << 31) - 65536
#include "result.h"

INLINE void store(uint sum, int at, int filter, RESULT_PARAMETERS) {
#if IS_QUANTIZED
  output[at] = (char)quantized_output(as_int(sum), multiplier[filter],
                                      add_residual ? residual[at] : 0, OUTPUT_ARGUMENTS);
#else
  output[at] = as_int(sum);
#endif
}
