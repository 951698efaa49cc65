// Filters that each read one channel. A work-item makes ROWS x COLUMNS pixels of four filters, and
// loads each input that they need once. Its pixels are a dilation apart, so their windows overlap
// whatever the dilation.
//@ tuned: 1
//@ name: depthwise
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.*
//@ priority: 30
#include "layer.h"
//@ when: filt_c == 1 && groups > 1 && filt_h * filt_w <= 81 && !scale_input
//@ let: quads = ceil_div(filt_k, 4), packed_pitch = 4 * quads
//@ let: is_large = output_pixels * quads >= 1024 * device.compute_units && max(stride_h, stride_w) <= 2
//@ define: ROWS = is_large && output_h > 1 ? 2 : 1, COLUMNS = is_large ? 2 : 1
//@ define: FILTER_H = filt_h, FILTER_W = filt_w, STRIDE_H = ROWS > 1 ? stride_h : 1,
//@   STRIDE_W = COLUMNS > 1 ? stride_w : 1, OUTPUT_QUADS = ROWS * COLUMNS
//@ define: WIDE_INPUT = is_input_aligned && filters == 1 && filt_k % 4 == 0,
//@   WIDE_OUTPUT = is_output_aligned && filt_k % 4 == 0
#include "by_term.h"
#include "output.h"
//@ let: down = min(output_h, ceil_div(output_h, ROWS * dilation_h) * dilation_h),
//@   across = min(output_w, ceil_div(output_w, COLUMNS * dilation_w) * dilation_w),
//@   items = input_n * down * across * quads
//@ pass: convolve(input, packed, output, bias, residual, output_offset, output_pitch, residual_mode,
//@   activation, activation_a, activation_b, input_offset, input_pitch, input_h, input_w, output_h,
//@   output_w, stride_h, stride_w, dilation_h, dilation_w, padding_h, padding_w, filt_k, filters,
//@   down, across, items) global(round_up(items, 128)) local(128)
//@ sample: input_c = 5, groups = 5, filt_k = 15, input_h = 13, input_w = 10, filt_h = 2,
//@   stride_w = 3, input_offset = 1, input_pitch = 7, residual_mode = 2
//@ sample 2: input_n = 2, input_c = 64, groups = 64, filt_k = 64, input_h = 67 << repeat,
//@   input_w = 65, filt_h = 5, filt_w = 5, stride_h = 1 + repeat, dilation_h = 2 - repeat,
//@   dilation_w = 2, padding_h = 4, padding_w = 4, output_offset = 4, output_pitch = 72,
//@   residual_mode = repeat, activation = 7

#define INPUT_ROWS ((ROWS - 1) * STRIDE_H + FILTER_H)
#define INPUT_COLUMNS ((COLUMNS - 1) * STRIDE_W + FILTER_W)

// The first of the `count` outputs that the index-th work-item along an axis makes.
INLINE uint first_output(uint index, uint count, uint dilation) {
  if (count == 1 || dilation == 1)
    return index * count;
  return index / dilation * dilation * count + index % dilation;
}

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void
convolve(global const ELEMENT *restrict input, global const float *restrict packed,
         OUTPUT_PARAMETERS, int input_offset, int input_pitch, int input_h, int input_w,
         int output_h, int output_w, int stride_h, int stride_w, int dilation_h, int dilation_w,
         int padding_h, int padding_w, int filters, int multiplier, int down, int across,
         int items) {
  const uint id = get_global_id(0), quads_across = (filters + 3) / 4;
  if (id >= items)
    return;
  const uint block = id / quads_across, line = block / across, image = line / down;
  const int filter = (id - block * quads_across) * 4;
  const uint y = first_output(line - image * down, ROWS, dilation_h);
  const uint x = first_output(block - line * across, COLUMNS, dilation_w);
  // Above and to the left of the input, these wrap around.
  const uint top = y * stride_h - padding_h, left = x * stride_w - padding_w;
  const uint corner = input_offset + ((image * input_h + top) * input_w + left) * input_pitch +
                      (WIDE_INPUT ? filter : 0);
  const uint row_step = (uint)dilation_h * input_w * input_pitch;
  const uint column_step = (uint)dilation_w * input_pitch;
  const int4 channels = min(filter + (int4)(0, 1, 2, 3), filters - 1) / multiplier;

  Quads quads;
  const float4 biases = load_biases(bias, filter, filters);
  EACH_QUAD quads.values[i] = biases;
  float4 taps[FILTER_H * FILTER_W];
  UNROLLED for (int row = 0; row < INPUT_ROWS; ++row) {
    if (row < FILTER_H)
      UNROLLED for (int tap = row * FILTER_W; tap < (row + 1) * FILTER_W; ++tap)
        taps[tap] = load_floats(packed, tap * 4 * quads_across + filter);
    UNROLLED for (int column = 0; column < INPUT_COLUMNS; ++column) {
      const uint at = corner + row * row_step + column * column_step;
      float4 value = 0;
      if ((top + (uint)row * dilation_h < input_h) & (left + (uint)column * dilation_w < input_w))
        value = WIDE_INPUT ? load4(input, at)
                           : (float4)(load(input, at + channels.x), load(input, at + channels.y),
                                      load(input, at + channels.z), load(input, at + channels.w));
      EACH_QUAD {
        const int r = row - i / COLUMNS * STRIDE_H, s = column - i % COLUMNS * STRIDE_W;
        if (r >= 0 && r < FILTER_H && s >= 0 && s < FILTER_W)
          quads.values[i] += value * taps[r * FILTER_W + s];
      }
    }
  }
  EACH_QUAD {
    const uint row = y + i / COLUMNS * dilation_h, column = x + i % COLUMNS * dilation_w;
    quads.places[i] = ((image * output_h + row) * output_w + column) * output_pitch + filter;
    quads.counts[i] = (row < output_h) & (column < output_w) ? filters - filter : 0;
  }
  finish_quads(&quads, 1, OUTPUT_ARGUMENTS);
}
