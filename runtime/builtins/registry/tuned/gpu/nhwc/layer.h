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

// The first `count` of four elements that are `step` apart, then zeros. If is_wide, the elements
// are neighbours and aligned, and none or all are wanted.
INLINE float4 load_quad(global const ELEMENT *buffer, int at, int step, int count, bool is_wide) {
  if (is_wide)
    return count > 0 ? load4(buffer, at) : (float4)0;
  return (float4)(count > 0 ? load(buffer, at) : 0, count > 1 ? load(buffer, at + step) : 0,
                  count > 2 ? load(buffer, at + 2 * step) : 0,
                  count > 3 ? load(buffer, at + 3 * step) : 0);
}

INLINE void store_quad(global ELEMENT *buffer, int at, int step, int count, bool is_wide,
                       float4 values) {
  if (is_wide && count > 0)
    store4(buffer, at, values);
  UNROLLED for (int lane = 0; lane < 4; ++lane)
    if (!is_wide && lane < count)
      store(buffer, at + lane * step, component(values, lane));
}
