// A CPU's work-item takes a line of the output, a vector of channels at a time.
//@ tuned: 1
//@ name: lines
//@ serves: kernelbind.dnn.pool2d.nhwc.f32
//@ suits: device.kind == "cpu"
//@ when: input_c % 4 == 0
//@ define: LANES = input_c % 16 == 0 ? 16 : 4, WINDOW_H = window_h, WINDOW_W = window_w,
//@   POOLING = pooling
//@ pass: lines(input, output, input_n, input_c, input_h, input_w, output_h, output_w, window_h,
//@   window_w, stride_h, stride_w, dilation_h, dilation_w, padding_h, padding_w, padding_bottom,
//@   padding_right, pooling) global(input_n * output_h) local(1)

#include "common/wide.h"
#define POOLED WIDE(float, LANES)
#define LOAD_POOLED(place) WIDE(vload, LANES)(0, place)
#include "common/pool2d.h"

kernel void lines(global const float *input, global float *output, POOL_PARAMETERS) {
  window_h = WINDOW_H, window_w = WINDOW_W, pooling = POOLING;
  const size_t line = get_global_id(0);
  input += line / output_h * input_h * input_w * input_c;
  output += line * output_w * input_c;
  for (size_t x = 0; x < output_w; ++x)
    for (int channel = 0; channel < input_c; channel += LANES)
      WIDE(vstore, LANES)(pool(input + channel, input_c, line % output_h, x, POOL_ARGUMENTS), 0,
                          output + x * input_c + channel);
}
