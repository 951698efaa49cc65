// What the pitched convolutions share: their limits, and access to a quad of four channels.
//@ suits: device.kind == "gpu"
//@ needs: device.max_group_items >= 256 && device.local_memory >= 32768
//@ when: input_n > 0 && max(length(input), length(weights), length(output)) < 2000000000
//@ define: IS_HALF = type(input) == "half"
//@ let: filters = filt_k / groups
//@ let: is_pointwise = filt_h * filt_w == 1 && stride_h * stride_w == 1 &&
//@   padded_h == input_h && padded_w == input_w
//@ let: is_input_aligned = input_offset % 4 + input_pitch % 4 == 0,
//@   is_output_aligned = output_offset % 4 + output_pitch % 4 == 0
#include "tuned/gpu/elements.h"

#define ROLLED _Pragma("unroll 1")
#include "../quads.h"
