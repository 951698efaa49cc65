// Filters that each read one channel. A work-item makes a block of ROWS x COLUMNS pixels of four
// filters, and loads each input that they need once. The pixels are a dilation apart, so that their
// windows overlap whatever the dilation.
//@ tuned: 1
//@ name: depthwise
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.*
//@ priority: 30
#include "layer.h"
//@ when: filt_c == 1 && groups > 1 && filt_h * filt_w <= 49 && !scale_input
//@ let: quads = ceil_div(filt_k, 4), packed_pitch = 4 * quads
//@ let: is_large = output_pixels * quads >= 768 * device.compute_units && filt_h * filt_w <= 25 &&
//@   max(stride_h, stride_w) <= 2 && max(dilation_h, dilation_w) <= 16
//@ define: ROWS = is_large && output_h >= 4 ? 4 : 1, COLUMNS = is_large ? 2 : 1
//@ define: FILTER_H = filt_h, FILTER_W = filt_w, STRIDE_H = ROWS > 1 ? stride_h : 1,
//@   STRIDE_W = COLUMNS > 1 ? stride_w : 1, OUTPUT_QUADS = ROWS * COLUMNS
// The loads run this many columns ahead of the arithmetic. A small layer waits for them only once.
//@ define: AHEAD = is_large ? 1 : min(filt_w - 1, 24 / filt_h)
//@ define: WIDE_INPUT = is_input_aligned && filters == 1 && filt_k % 4 == 0,
//@   WIDE_OUTPUT = is_output_aligned && filt_k % 4 == 0
#include "by_term.h"
#include "output.h"
//@ let: down = min(output_h, ceil_div(output_h, ROWS * dilation_h) * dilation_h),
//@   across = min(output_w, ceil_div(output_w, COLUMNS * dilation_w) * dilation_w),
//@   blocks = input_n * down * across
// A work-group takes `lanes` quads of neighbouring blocks, whose common inputs stay in its cache.
//@ let: lanes = quads <= 32 ? quads : 8, chunks = ceil_div(quads, lanes)
//@ pass: convolve(input, packed, output, bias, residual, output_offset, output_pitch,
//@   residual_mode, activation, activation_a, activation_b, input_offset, input_pitch, input_h,
//@   input_w, output_h, output_w, stride_h, stride_w, dilation_h, dilation_w, padding_h, padding_w,
//@   filt_k, filters, down, across, blocks, lanes, chunks)
//@   global(ceil_div(blocks, 128 / lanes) * chunks * 128) local(128)
//@ sample: input_c = 5, groups = 5, filt_k = 15, input_h = 13, input_w = 10, filt_h = 2,
//@   stride_w = 3, input_offset = 1, input_pitch = 7, residual_mode = 2
//@ sample: input_n = device.compute_units, input_c = 140, groups = 140, filt_k = 140, input_h = 9,
//@   input_w = 7, filt_h = 5, filt_w = 5, dilation_h = 2, dilation_w = 2, padding_h = 4,
//@   padding_w = 4, output_offset = 4, output_pitch = 148, residual_mode = 1, activation = 7
//@ sample: input_n = device.compute_units, input_c = 24, groups = 24, filt_k = 24, input_h = 25,
//@   input_w = 22, stride_h = 2, stride_w = 2, input_offset = 8, input_pitch = 32

#define INPUT_ROWS ((ROWS - 1) * STRIDE_H + FILTER_H)
#define INPUT_COLUMNS ((COLUMNS - 1) * STRIDE_W + FILTER_W)

// The first of the `count` outputs that the index-th work-item along an axis makes.
INLINE uint first_output(uint index, uint count, uint dilation) {
  if (count == 1 || dilation == 1)
    return index * count;
  return index / dilation * dilation * count + index % dilation;
}

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void
convolve(global const ELEMENT *input, global const float *packed,
         OUTPUT_PARAMETERS, int input_offset, int input_pitch, int input_h, int input_w,
         int output_h, int output_w, int stride_h, int stride_w, int dilation_h, int dilation_w,
         int padding_h, int padding_w, int filters, int multiplier, int down, int across,
         int blocks, int lanes, int chunks) {
  const uint id = get_local_id(0), group = get_group_id(0), packed_pitch = (filters + 3) & ~3;
  const uint own_block = id / lanes, group_blocks = 128u / lanes;
  const uint wanted = group / chunks * group_blocks + own_block, block = min(wanted, blocks - 1u);
  const int own_filter = (group % chunks * lanes + id % lanes) * 4;
  // Idle work-items repeat the last one's loads, since all must reach the barrier.
  const bool is_busy = own_block < group_blocks && wanted < blocks && own_filter < filters;
  const int filter = min(own_filter, (int)packed_pitch - 4);
  const uint line = block / across, image = line / down;
  const uint y = first_output(line - image * down, ROWS, dilation_h);
  const uint x = first_output(block - line * across, COLUMNS, dilation_w);
  // Above and to the left of the input, these wrap around.
  const uint top = y * stride_h - padding_h, left = x * stride_w - padding_w;
  const uint corner = input_offset + ((image * input_h + top) * input_w + left) * input_pitch +
                      (WIDE_INPUT ? filter : 0);
  const uint row_step = (uint)dilation_h * input_w * input_pitch;
  const uint column_step = (uint)dilation_w * input_pitch;
  const int4 channels = min(filter + (int4)(0, 1, 2, 3), (int4)(filters - 1)) / multiplier;

  Quads quads;
  float4 taps[FILTER_W][FILTER_H];
  Stored values[INPUT_COLUMNS][INPUT_ROWS];
  UNROLLED for (int turn = 0; turn < INPUT_COLUMNS + AHEAD; ++turn) {
    UNROLLED for (int row = 0; row < INPUT_ROWS; ++row) {
      if (turn < FILTER_W && row < FILTER_H)
        taps[turn][row] = load_floats(packed, (row * FILTER_W + turn) * packed_pitch + filter);
      const uint at = corner + row * row_step + turn * column_step;
      const int count = 4 * ((top + (uint)row * dilation_h < input_h) &
                             (left + (uint)turn * dilation_w < input_w));
      if (turn < INPUT_COLUMNS)
        values[turn][row] = WIDE_INPUT ? load_quad(input, at, 1, count, true)
                                       : gather_quad(input, (int)at + channels, count);
    }
    if (turn < AHEAD)
      continue;
    // NVIDIA's compiler saves registers by using each value before it loads the next. Sums that
    // start after a barrier make it issue the loads together.
    if (turn == AHEAD) {
      barrier(CLK_GLOBAL_MEM_FENCE);
      const float4 biases = load_biases(bias, filter, filters);
      EACH_QUAD quads.values[i] = biases;
    }
    UNROLLED for (int row = 0; row < INPUT_ROWS; ++row)
      EACH_QUAD {
        const int r = row - i / COLUMNS * STRIDE_H, s = turn - AHEAD - i % COLUMNS * STRIDE_W;
        if (r >= 0 && r < FILTER_H && s >= 0 && s < FILTER_W)
          quads.values[i] += widen(values[turn - AHEAD][row]) * taps[s][r];
      }
  }
  EACH_QUAD {
    const uint row = y + i / COLUMNS * dilation_h, column = x + i % COLUMNS * dilation_w;
    quads.places[i] = ((image * output_h + row) * output_w + column) * output_pitch + filter;
    quads.counts[i] = is_busy & (row < output_h) & (column < output_w) ? filters - filter : 0;
  }
  finish_quads(&quads, 1, OUTPUT_ARGUMENTS);
}
