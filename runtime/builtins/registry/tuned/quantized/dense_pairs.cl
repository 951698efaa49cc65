// Any quantised layer on a CPU. The input is widened to shorts inside a border of zeros, so that
// the product has no zero points or bounds to mind. A window is some runs of adjacent shorts.
//@ tuned: 1
//@ name: pairs
#include "pairs.h"
//@ let: is_joined = groups == 1 && dilation_w == 1, run_taps = is_joined ? filt_w : 1
//@ let: runs_across = filt_w / run_taps, run_pairs = ceil_div(run_taps * filt_c, 2)
//@ let: pairs = filt_h * runs_across * run_pairs, filters = filt_k / groups
//@ let: group_blocks = ceil_div(filters, 16), blocks = groups * group_blocks
// A 1 x 1 filter needs only the pixels that its strides meet.
//@ let: step_h = filt_h == 1 ? stride_h : 1, step_w = filt_w == 1 ? stride_w : 1
//@ let: wide_h = ceil_div(padded_h, step_h), wide_w = ceil_div(padded_w, step_w)
//@ let: wide_length = input_n * wide_h * wide_w * input_c + 1
//@ when: max(wide_length, 32 * pairs * blocks) < 1 << 31
//@ let: piece = min(wide_w, ceil_div(16384, input_c)), lines = ceil_div(16384, piece * input_c)
// An item's filters fill a cache line of the output, unless that leaves too few items.
//@ let: chunks = ceil_div(output_pixels, 50)
//@ let: item_blocks = max(1, min(4, chunks * blocks / (4 * device.compute_units)))
//@ let: slices = ceil_div(blocks, item_blocks), weights_stay = 32 * pairs * blocks > wide_length
//@ keep: packed = 64 * blocks * (pairs + 1)
//@ scratch: wide = 2 * wide_length
//@ prepare: pack(weights, weights_zero, bias, packed, weights_unsigned, has_weights_zero, filters,
//@   filt_c, filt_h * filt_w, run_taps, run_pairs) global(group_blocks, groups) local(1, 1)
//@ pass: widen_input(input, input_zero, wide, input_unsigned, input_offset, input_pitch, input_n,
//@   input_c, input_h, input_w, padding_h, padding_w, step_h, step_w, wide_h, wide_w, piece, lines)
//@   global(ceil_div(wide_w, piece), ceil_div(input_n * wide_h, lines)) local(1, 1)
//@ pass: multiply(wide, packed, input_c, filt_c, wide_h, wide_w, stride_h / step_h,
//@   stride_w / step_w, dilation_h, dilation_w, filt_h, runs_across, run_pairs, filters, blocks,
//@   item_blocks, weights_stay, output_h, output_w, output_pixels, output_offset, output_pitch,
//@   output, multiplier, residual, output_zero, output_min, output_max, add_residual,
//@   residual_unsigned, residual_zero, output_multiplier, residual_multiplier, total_zero,
//@   total_min, total_max) global(chunks * slices) local(1) if(IS_QUANTIZED)
//@ pass: multiply(wide, packed, input_c, filt_c, wide_h, wide_w, stride_h / step_h,
//@   stride_w / step_w, dilation_h, dilation_w, filt_h, runs_across, run_pairs, filters, blocks,
//@   item_blocks, weights_stay, output_h, output_w, output_pixels, output_offset, output_pitch,
//@   output) global(chunks * slices) local(1) if(!IS_QUANTIZED)
//@ sample 2: input_c = 40, input_h = 23, input_w = 30, filt_k = 70, filt_h = 1, filt_w = 1,
//@   stride_h = 1 + repeat, stride_w = 1 + 2 * repeat, padding_h = repeat, padding_w = 2 * repeat
//@ sample: input_c = 700, input_h = 2, input_w = 29, filt_k = 3, filt_h = 1

#define CHUNK 50

/// A block of 16 filters becomes their biases, and then their pairs of weights in the runs' order.
kernel void pack(global const char *weights, global const char *weights_zero,
                 global const int *bias, global int16 *packed, int weights_unsigned,
                 int has_weights_zero, int filters, int filt_c, int taps, int run_taps,
                 int run_pairs) {
  const int pairs = taps / run_taps * run_pairs, first = get_global_id(0) * 16;
  packed += (get_global_id(1) * get_global_size(0) + get_global_id(0)) * (pairs + 1);
  for (int pair = 0; pair <= pairs; ++pair)
    packed[pair] = 0;
  for (int lane = 0; lane < min(16, filters - first); ++lane) {
    const size_t filter = get_global_id(1) * filters + first + lane;
    ((global int *)packed)[lane] = bias[filter];
    for (int tap = 0; tap < taps; ++tap) {
      const uint start = tap / run_taps * 2 * run_pairs + tap % run_taps * filt_c;
      for (uint c = 0; c < filt_c; ++c)
        ((global short *)(packed + 1 + (start + c) / 2))[2 * lane + (start + c) % 2] =
            centered_weight(weights[(filter * filt_c + c) * taps + tap], weights_zero, filter,
                            weights_unsigned, has_weights_zero);
    }
  }
}

INLINE void widen_run(global const char *from, global short *to, int count, short zero,
                      int is_unsigned) {
  if (count < 16) {
    for (int at = 0; at < count; ++at)
      to[at] = widen(from[at], is_unsigned) - zero;
    return;
  }
  for (size_t at = 0; at < count - 16; at += 16)
    UNALIGNED(short16, to + at) = centered(from + at, zero, is_unsigned);
  UNALIGNED(short16, to + count - 16) = centered(from + count - 16, zero, is_unsigned);
}

/// An item takes `piece` pixels of `lines` lines.
kernel void widen_input(global const char *restrict input, global const char *input_zero,
                        global short *restrict wide, int input_unsigned, int input_offset,
                        int input_pitch, int input_n, int input_c, int input_h, int input_w,
                        int padding_h, int padding_w, int step_h, int step_w, int wide_h,
                        int wide_w, int piece, int lines) {
  const short zero = widen(*input_zero, input_unsigned);
  const int first = get_global_id(0) * piece, end = first + min(piece, wide_w - first);
  const int first_line = get_global_id(1) * lines;
  for (int line = first_line; line - first_line < lines && line < input_n * wide_h; ++line) {
    const int row = line % wide_h * step_h - padding_h;
    for (int x = first, count; x < end; x += count) {
      const int column = x * step_w - padding_w;
      global short *to = wide + (line * wide_w + x) * input_c;
      count = 1;
      if (row < 0 || row >= input_h || column < 0 || column >= input_w) {
        for (int c = 0; c < input_c; ++c)
          to[c] = 0;
        continue;
      }
      if (step_w == 1 && input_pitch == input_c)
        count = min(end - x, input_w - column);
      const size_t pixel = ((size_t)(line / wide_h) * input_h + row) * input_w + column;
      widen_run(input + input_offset + pixel * input_pitch, to, count * input_c, zero,
                input_unsigned);
    }
  }
  // A run of odd length reads one short more, which meets a weight of 0.
  if (get_global_id(0) == 0 && first_line == 0)
    wide[input_n * wide_h * wide_w * input_c] = 0;
}

/// An item takes CHUNK pixels by `item_blocks` blocks. Neighbouring items share the larger operand.
kernel void multiply(global const short *wide, global const int16 *packed, int input_c, int filt_c,
                     int wide_h, int wide_w, int stride_h, int stride_w, int dilation_h,
                     int dilation_w, int filt_h, int runs_across, int run_pairs, int filters,
                     int blocks, int item_blocks, int weights_stay, int output_h, int output_w,
                     int output_pixels, int output_offset, int output_pitch, RESULT_PARAMETERS) {
  const uint item = get_global_id(0), slices = (blocks + item_blocks - 1) / item_blocks;
  const uint chunks = get_global_size(0) / slices;
  const int first_pixel = (weights_stay ? item % chunks : item / slices) * CHUNK;
  const int first_block = (weights_stay ? item / chunks : item % slices) * item_blocks;
  const int count = min(CHUNK, output_pixels - first_pixel);

  int starts[CHUNK];
  int x = first_pixel % output_w, y = first_pixel / output_w % output_h;
  int image = first_pixel / output_w / output_h;
  for (int pixel = 0; pixel < CHUNK; ++pixel) {
    starts[pixel] =
        pixel < count ? ((image * wide_h + y * stride_h) * wide_w + x * stride_w) * input_c : 0;
    if (++x == output_w && (x = 0, ++y == output_h))
      y = 0, ++image;
  }

  const int group_blocks = (filters + 15) / 16, pairs = filt_h * runs_across * run_pairs;
  for (int block = first_block; block < min(blocks, first_block + item_blocks); ++block) {
    const int group = block / group_blocks, in_group = block % group_blocks * 16;
    const int filter = group * filters + in_group, lanes = filters - in_group;
    Ahead ahead = ahead_of(packed + (size_t)(block + 1) * (pairs + 1), count);
    for (int tile = 0; tile < count; tile += ROWS) {
      global const int16 *weights = packed + (size_t)block * (pairs + 1);
      uint16 sums[ROWS];
      UNROLLED for (int row = 0; row < ROWS; ++row)
        sums[row] = as_uint16(*weights);
      ++weights;
      for (int r = 0; r < filt_h; ++r)
        for (int s = 0; s < runs_across; ++s) {
          global const short *run =
              wide + (r * dilation_h * wide_w + s * dilation_w) * input_c + group * filt_c;
          global const short *rows[ROWS];
          UNROLLED for (int row = 0; row < ROWS; ++row)
            rows[row] = run + starts[tile + row];
          add_run(sums, rows, weights, run_pairs, &ahead);
          weights += run_pairs;
        }
      const size_t at = output_offset + (size_t)(first_pixel + tile) * output_pitch + filter;
      if (lanes >= 16 && tile + ROWS <= count) {
        UNROLLED for (int row = 0; row < ROWS; ++row)
          store_all(sums[row], at + (size_t)row * output_pitch, filter, RESULT_ARGUMENTS);
        continue;
      }
      uint16 edge[ROWS];
      UNROLLED for (int row = 0; row < ROWS; ++row)
        edge[row] = sums[row];
      for (int row = 0; row < min(ROWS, count - tile); ++row)
        if (lanes >= 16)
          store_all(edge[row], at + (size_t)row * output_pitch, filter, RESULT_ARGUMENTS);
        else
          store_some(edge + row, lanes, at + (size_t)row * output_pitch, filter, RESULT_ARGUMENTS);
    }
  }
}
