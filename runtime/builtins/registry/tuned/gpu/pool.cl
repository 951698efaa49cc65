// Whole work-groups over a flat range, whatever the planes' size, and an unrolled window.
//@ tuned: 1
//@ name: flat
//@ serves: kernelbind.dnn.pool2d.nchw.f32
//@ suits: device.kind == "gpu"
//@ when: length(output) < 2000000000
//@ define: WINDOW_H = window_h, WINDOW_W = window_w, POOLING = pooling
//@ let: group = min(256, device.max_group_items)
//@ pass: flat(input, output, input_n, input_c, input_h, input_w, output_h, output_w, window_h,
//@   window_w, stride_h, stride_w, dilation_h, dilation_w, padding_h, padding_w, padding_bottom,
//@   padding_right, pooling) global(round_up(length(output), group)) local(group)

#define POOLED float
#include "common/pool2d.h"

kernel void flat(global const float *restrict input, global float *restrict output,
                 POOL_PARAMETERS) {
  window_h = WINDOW_H, window_w = WINDOW_W, pooling = POOLING;
  const uint id = get_global_id(0), line = id / output_w, plane = line / output_h;
  if (plane < input_n * input_c)
    output[id] = pool(input + (size_t)plane * input_h * input_w, 1, line % output_h, id % output_w,
                      POOL_ARGUMENTS);
}
