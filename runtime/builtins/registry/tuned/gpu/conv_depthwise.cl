// For groups with too few filters to fill a tile, which are bound by memory. A work-item makes a
// column of ROWS outputs, and loads each input that they need once.
//@ tuned: 1
//@ name: depthwise
//@ serves: pocl.dnn.conv2d.nchw.f32, pocl.dnn.conv2d.nchw.f16, kernelbind.dnn.conv2d.fused.nchw.f32
//@ needs: device.max_group_items >= 128
//@ priority: 30
#include "conv_output.h"
//@ when: filters <= 4 && terms <= 512 && filt_h * filt_w <= 49 && window_h <= 32 && stride_h <= 4
#include "conv_window.h"
//@ let: is_large = length(output) >= 4096 * device.compute_units
//@ define: ROWS = !is_large ? 2 : output_h % 7 == 0 ? 7 : 8, IS_PLAIN = filters * filt_c == 1
//@ let: items = input_n * filt_k * ceil_div(output_h, ROWS) * output_w
//@ pass: columns(input, weights, output, null, output, alpha, beta, groups, filt_c, input_h,
//@   input_w, filt_k, output_h, output_w, padding_h, padding_w, items)
//@   global(round_up(items, 128)) local(128) if(!IS_FUSED)
//@ pass: columns(input, weights, output, bias, residual, activation_a, activation_b, groups, filt_c,
//@   input_h, input_w, filt_k, output_h, output_w, padding_h, padding_w, items)
//@   global(round_up(items, 128)) local(128) if(IS_FUSED)
//@ sample: input_c = 8, groups = 8, filt_k = 16, input_h = 13, input_w = 10, filt_h = 5,
//@   filt_w = 5, stride_h = 2, stride_w = 2, padding_h = 2, padding_w = 2
//@ sample 2: input_n = 3, input_c = 48, groups = 48, filt_k = 48, input_h = 63 + 2 * repeat,
//@   input_w = 67

#define INPUT_ROWS ((ROWS - 1) * STRIDE_H + (FILTER_H - 1) * DILATION_H + 1)

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void
columns(global const ELEMENT *restrict input, global const ELEMENT *restrict weights,
        OUTPUT_PARAMETERS, int groups, int filt_c, int input_h, int input_w, int filt_k,
        int output_h, int output_w, int padding_h, int padding_w, int items) {
  const uint id = get_global_id(0), strips = (output_h + ROWS - 1) / ROWS;
  if (id >= items)
    return;
  const uint x = id % output_w, y = id / output_w % strips * ROWS;
  const uint plane = id / output_w / strips, filter = plane % filt_k;
  const uint channels = IS_PLAIN ? 1 : filt_c;
  const uint first_plane = IS_PLAIN ? plane : plane / (filt_k / groups) * channels;
  // Above and to the left of the input, these wrap around.
  const uint top = y * STRIDE_H - padding_h, left = x * STRIDE_W - padding_w;

  float sums[ROWS];
  UNROLLED for (int i = 0; i < ROWS; ++i)
    sums[i] = 0;
  for (uint c = 0; c < channels; ++c) {
    float taps[FILTER_H * FILTER_W];
    UNROLLED for (int tap = 0; tap < FILTER_H * FILTER_W; ++tap)
      taps[tap] = load(weights + (filter * channels + c) * (FILTER_H * FILTER_W), tap);
    const long corner = ((long)((first_plane + c) * input_h) + (int)top) * input_w + (int)left;
    UNROLLED for (int row = 0; row < INPUT_ROWS; ++row)
      UNROLLED for (int s = 0; s < FILTER_W; ++s) {
        const bool is_inside = (top + row < input_h) & (left + s * DILATION_W < input_w);
        const float value =
            is_inside ? load(input + corner + (long)row * input_w, s * DILATION_W) : 0;
        UNROLLED for (int r = 0; r < FILTER_H; ++r) {
          const int start = row - r * DILATION_H;
          if (start >= 0 && start % STRIDE_H == 0 && start / STRIDE_H < ROWS)
            sums[start / STRIDE_H] += value * taps[r * FILTER_W + s];
        }
      }
  }

  const int at = (plane * output_h + y) * output_w + x;
  UNROLLED for (int i = 0; i < ROWS; ++i)
    if (!HAS_ADDEND || y + i < output_h)
      sums[i] = finish(sums[i], filter, at + i * output_w, OUTPUT_ARGUMENTS);
  UNROLLED for (int i = 0; i < ROWS; ++i)
    if (y + i < output_h)
      store(output, at + i * output_w, sums[i]);
}
