// Any quantised layer on a GPU, by products of four signed bytes at a time. An item takes 4 pixels
// by 4 filters, and the items of a group that share those divide the sum between them.
//
// Unsigned bytes are made signed by flipping their top bit, and padding holds the zero point z.
// With y for the weights' zero point, sum (x - z)(w - y) = sum x w - z sum (w - y) - y sum x.
#include "common/widen.h"
#include "gpu.h"
//@ define: IS_NVIDIA = device.nvidia_sm > 0,
//@   NEEDS_INPUT_SUMS = weights_unsigned || has_weights_zero
// Unless channels come in aligned sixteens, the windows are first gathered into rows that do.
//@ let: is_direct = filt_c % 16 == 0 && input_pitch % 16 == 0 && input_offset % 16 == 0
//@ let: steps = ceil_div(terms, 16), filters = filt_k / groups, blocks = ceil_div(filters, 32)
//@ let: row_bytes = groups * steps * 16, gathered_bytes = is_direct ? 0 : output_pixels * row_bytes
//@ when: max(gathered_bytes, 32 * blocks * row_bytes) < (1 << 31) - 65536
//@ when: groups * blocks < 65536
//@ let: warps = groups * blocks * ceil_div(output_pixels, 16)
//@ let: room = min(steps / 2, 24 * device.compute_units / warps)
//@ let: parts = room >= 8 ? 8 : room >= 4 ? 4 : room >= 2 ? 2 : 1
//@ let: tiles = ceil_div(output_pixels, 128 / parts)
//@ keep: packed = 32 * blocks * row_bytes, totals = 8 * filt_k
//@ scratch: gathered = gathered_bytes
//@ prepare: pack(weights, weights_zero, packed, totals, weights_unsigned, has_weights_zero,
//@   filters, filt_c, filt_h * filt_w) global(32 * blocks, groups) local(32, 1)
//@ pass: gather(input, input_zero, gathered, input_unsigned, input_offset, input_pitch, input_h,
//@   input_w, filt_c, filt_h, filt_w, stride_h, stride_w, dilation_h, dilation_w, padding_h,
//@   padding_w, groups, output_h, output_w, gathered_bytes)
//@   global(round_up(gathered_bytes, 256)) local(256) if(!is_direct)
//@ pass: multiply(input, gathered, input_zero, packed, totals, bias, input_unsigned, input_offset,
//@   input_pitch, input_h, input_w, filt_c, filt_h, filt_w, stride_h, stride_w, dilation_h,
//@   dilation_w, padding_h, padding_w, groups, filters, is_direct, parts, output_h, output_w,
//@   output_pixels, output_offset, output_pitch, output, multiplier, residual, output_zero,
//@   output_min, output_max, add_residual, residual_unsigned, residual_zero, output_multiplier,
//@   residual_multiplier, total_zero, total_min, total_max)
//@   global(256 * tiles, groups * blocks) local(256, 1) if(IS_QUANTIZED)
//@ pass: multiply(input, gathered, input_zero, packed, totals, bias, input_unsigned, input_offset,
//@   input_pitch, input_h, input_w, filt_c, filt_h, filt_w, stride_h, stride_w, dilation_h,
//@   dilation_w, padding_h, padding_w, groups, filters, is_direct, parts, output_h, output_w,
//@   output_pixels, output_offset, output_pitch, output)
//@   global(256 * tiles, groups * blocks) local(256, 1) if(!IS_QUANTIZED)
//@ sample 4: input_n = 2, input_c = 32 + repeat / 2 * 32, groups = 2, input_h = 9, input_w = 11,
//@   filt_k = 70, stride_h = 2, dilation_w = 2, input_offset = 16, input_pitch = 96,
//@   output_offset = 1, output_pitch = 73, has_weights_zero = repeat % 2

/// Adds the four products of signed bytes. Whoever includes this defines it.
INLINE uint add_quad(uint a, uint b, uint sum);

INLINE uint add_quads(uint4 a, uint4 b, uint sum) {
  return add_quad(a.w, b.w, add_quad(a.z, b.z, add_quad(a.y, b.y, add_quad(a.x, b.x, sum))));
}

/// NVIDIA's buffers are always aligned. Others may use the host's memory.
INLINE uint4 load_quads(global const char *bytes) {
  return IS_NVIDIA ? *(global const uint4 *)bytes : as_uint4(vload16(0, bytes));
}

/// A block of 32 filters has 16 terms of each at every step, with channels last. A filter's totals
/// are sum (w - y) and y.
kernel void pack(global const char *weights, global const char *weights_zero, global uint4 *packed,
                 global int2 *totals, int weights_unsigned, int has_weights_zero, int filters,
                 int filt_c, int taps) {
  const int terms = filt_c * taps, steps = (terms + 15) / 16, shift = 128 * weights_unsigned;
  const int filter = get_global_id(1) * filters + get_global_id(0);
  const bool is_used = get_global_id(0) < filters;
  const int zero =
      (is_used && has_weights_zero ? widen(weights_zero[filter], weights_unsigned) : 0) - shift;
  packed += (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * steps * 32 + get_local_id(0);
  uint total = 0;
  for (int step = 0; step < steps; ++step) {
    uint quads[4] = {0};
    UNROLLED for (int at = 0; at < 16; ++at) {
      const int term = 16 * step + at;
      if (!is_used || term >= terms)
        continue;
      const char byte = weights[filter * terms + term % filt_c * taps + term / filt_c];
      const int weight = widen(byte, weights_unsigned) - shift;
      total += weight - zero;
      quads[at / 4] |= (uint)(weight & 255) << at % 4 * 8;
    }
    packed[step * 32] = (uint4)(quads[0], quads[1], quads[2], quads[3]);
  }
  if (is_used)
    totals[filter] = (int2)(as_int(total), zero);
}

#define WINDOW_PARAMETERS                                                                          \
  int input_unsigned, int input_offset, int input_pitch, int input_h, int input_w, int filt_c,     \
      int filt_h, int filt_w, int stride_h, int stride_w, int dilation_h, int dilation_w,          \
      int padding_h, int padding_w, int groups

kernel void gather(global const char *input, global const char *input_zero, global char *gathered,
                   WINDOW_PARAMETERS, int output_h, int output_w, int count) {
  const uint at = get_global_id(0), terms = filt_c * filt_h * filt_w, length = (terms + 15) & -16;
  if (at >= count)
    return;
  const uint term = at % length, group = at / length % groups, pixel = at / length / groups;
  const uint tap = term / filt_c, line = pixel / output_w;
  const uint row = line % output_h * stride_h + tap / filt_w * dilation_h - padding_h;
  const uint column = pixel % output_w * stride_w + tap % filt_w * dilation_w - padding_w;
  const uint from = ((line / output_h * input_h + row) * input_w + column) * input_pitch;
  gathered[at] = term >= terms ? (char)(128 * input_unsigned)
                 : row < input_h && column < input_w
                     ? input[input_offset + from + group * filt_c + term % filt_c]
                     : *input_zero;
}

kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
multiply(global const char *input, global const char *gathered, global const char *input_zero,
         global const uint4 *packed, global const int2 *totals, global const int *bias,
         WINDOW_PARAMETERS, int filters, int is_direct, int parts, int output_h, int output_w,
         int output_pixels, int output_offset, int output_pitch, RESULT_PARAMETERS) {
  const int steps = (filt_c * filt_h * filt_w + 15) / 16, blocks = (filters + 31) / 32;
  if (!is_direct) {
    input = gathered, input_offset = 0, filt_c = 16 * steps, input_pitch = groups * filt_c;
    filt_w = stride_h = stride_w = 1, padding_h = padding_w = 0;
    input_h = output_h, input_w = output_w;
  }
  const int item = get_local_id(0), lane = item % 8, tile_pixels = 128 / parts;
  const int quad = item / 8 % (32 / parts), part = item / 8 / (32 / parts);
  const int group = (int)get_group_id(1) / blocks, first = (int)get_group_id(1) % blocks * 32;
  const int first_pixel = get_group_id(0) * tile_pixels;
  const uint flip = input_unsigned ? 0x80808080 : 0, padding = as_uchar(*input_zero) * 0x01010101u;
  input += input_offset + group * filt_c;
  packed += get_group_id(1) * steps * 32 + lane;

  int tops[4], lefts[4];
  uint starts[4];
  UNROLLED for (int p = 0; p < 4; ++p) {
    const uint pixel = min(first_pixel + 4 * quad + p, output_pixels - 1), line = pixel / output_w;
    tops[p] = line % output_h * stride_h - padding_h;
    lefts[p] = pixel % output_w * stride_w - padding_w;
    starts[p] = ((line / output_h * input_h + tops[p]) * input_w + lefts[p]) * input_pitch;
  }

  uint sums[4][4] = {{0}}, input_sums[4] = {0};
  const int span = (steps + parts - 1) / parts, end = min(steps, (part + 1) * span);
  for (int step = part * span, tap_steps = filt_c / 16; step < end;) {
    const int tap = step / tap_steps, tap_end = min(end, (tap + 1) * tap_steps);
    const uint down = tap / filt_w * dilation_h, across = tap % filt_w * dilation_w;
    const uint shift = (down * input_w + across) * input_pitch - tap * filt_c;
#pragma unroll 2
    for (; step < tap_end; ++step) {
      uint4 weights[4];
      UNROLLED for (int f = 0; f < 4; ++f)
        weights[f] = packed[step * 32 + 8 * f];
      UNROLLED for (int p = 0; p < 4; ++p) {
        uint4 values = padding;
        if (tops[p] + down < input_h && lefts[p] + across < input_w)
          values = load_quads(input + (starts[p] + shift + 16 * step));
        values ^= flip;
        UNROLLED for (int f = 0; f < 4; ++f)
          sums[p][f] = add_quads(values, weights[f], sums[p][f]);
        if (NEEDS_INPUT_SUMS)
          input_sums[p] = add_quads(values, 0x01010101, input_sums[p]);
      }
    }
  }

  // Rows of 34 keep the four quads of 32 items in different banks.
  local uint shares[128][34];
  UNROLLED for (int f = 0; f < 4; ++f) {
    const int filter = group * filters + min(first + 8 * f + lane, filters - 1);
    const uint zero = NEEDS_INPUT_SUMS ? totals[filter].y : 0;
    UNROLLED for (int p = 0; p < 4; ++p)
      shares[item / 8 * 4 + p][8 * f + lane] = sums[p][f] - zero * input_sums[p];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (first + item % 32 >= filters)
    return;
  const int filter = group * filters + first + item % 32;
  const uint start = bias[filter] - (uint)as_char((uchar)(padding ^ flip)) * totals[filter].x;
  for (int row = item / 32; row < min(tile_pixels, output_pixels - first_pixel); row += 8) {
    uint sum = start;
    for (int each = 0; each < parts; ++each)
      sum += shares[each * tile_pixels + row][item % 32];
    store(sum, output_offset + (first_pixel + row) * output_pitch + filter, filter,
          RESULT_ARGUMENTS);
  }
}
