// A fully connected layer of a few rows, whose time is that of reading its weights once. `lanes`
// work-items share a filter's sum, for ROWS rows.
//@ tuned: 1
//@ name: few_rows
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.*
//@ priority: 30
#include "layer.h"
//@ when: is_pointwise && groups == 1 && output_pixels <= 16 && !scale_input
//@ define: ROWS = output_pixels == 1 ? 1 : 4, WIDE_OUTPUT = 0, OUTPUT_QUADS = 1
#include "output.h"
// A work-item sums at most `share` channels, unless there are more than 128 times as many.
//@ let: share = ROWS == 1 ? 16 : 32
//@ let: shift = input_c > 64 * share ? 7 : input_c > 32 * share ? 6 : input_c > 16 * share ? 5 :
//@   input_c > 8 * share ? 4 : input_c > 4 * share ? 3 : 2
//@ pass: multiply(input, weights, output, bias, residual, output_offset, output_pitch,
//@   residual_mode, activation, activation_a, activation_b, input_offset, input_pitch,
//@   output_pixels, input_c, filt_k, shift, is_input_aligned && input_c % 4 == 0)
//@   global(round_up(filt_k << shift, 128), ceil_div(output_pixels, ROWS)) local(128, 1)
//@ sample 6: input_h = 1, input_w = repeat % 2 ? 3 * repeat : 1, input_c = (23 << repeat) * 4 / 3,
//@   filt_k = 37, filt_h = 1, filt_w = 1, padding_h = 0, padding_w = 0, input_offset = 4,
//@   input_pitch = input_c + 8, output_offset = 1, output_pitch = 40, residual_mode = repeat % 4
//@ sample: input_n = 16, input_h = 1, input_w = 1, input_c = 2100, filt_k = 5, filt_h = 1,
//@   filt_w = 1, padding_h = 0, padding_w = 0, activation = 7

// A work-item's share of the sums. A turn uses what the turn before it loaded, so that the loads
// are in flight together.
INLINE float4 sum_share(global const ELEMENT *input, global const ELEMENT *weights, int pitch,
                        int rows, int channels, int lane, int lanes, bool is_wide) {
  const int loads = is_wide ? 4 : 1, span = 4 * loads * lanes;
  float sums[4] = {0};
  Stored factors[4] = {0}, values[4][ROWS] = {0};
  ROLLED for (int first = 0; first - span < channels; first += span) {
    UNROLLED for (int i = 0; i < 4; ++i)
      UNROLLED for (int row = 0; row < ROWS; ++row)
        if (i < loads)
          sums[row] += dot(widen(factors[i]), widen(values[i][row]));
    UNROLLED for (int i = 0; i < 4; ++i) {
      const int c = first + 4 * (i * lanes + lane), count = i < loads ? channels - c : 0;
      factors[i] = load_quad(weights, c, 1, count, is_wide);
      UNROLLED for (int row = 0; row < ROWS; ++row)
        values[i][row] = load_quad(input, min(row, rows - 1) * pitch + c, 1, count, is_wide);
    }
  }
  return (float4)(sums[0], sums[1], sums[2], sums[3]);
}

// A quad here is four rows.
kernel __attribute__((reqd_work_group_size(128, 1, 1))) void
multiply(global const ELEMENT *restrict input, global const ELEMENT *restrict weights,
         OUTPUT_PARAMETERS, int input_offset, int input_pitch, int rows, int channels, int filters,
         int shift, int is_wide) {
  local float4 shares[128];
  const int id = get_local_id(0), lanes = 1 << shift, lane = id & (lanes - 1);
  const int own_filter = get_global_id(0) >> shift, filter = min(own_filter, filters - 1);
  const int row = get_group_id(1) * ROWS, count = min(ROWS, rows - row);
  const float own_bias = bias[filter];
  input += input_offset + row * input_pitch;
  weights += filter * channels;
  shares[id] = is_wide
                   ? sum_share(input, weights, input_pitch, count, channels, lane, lanes, true)
                   : sum_share(input, weights, input_pitch, count, channels, lane, lanes, false);
  barrier(CLK_LOCAL_MEM_FENCE);
  float4 sum = 0;
  if (lane < 4)
#pragma unroll 8
    for (int other = 0; other < lanes; other += 4)
      sum += shares[id + other];
  if (lane < 4)
    shares[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane > 0 || own_filter >= filters)
    return;
  Quads quads = {{sum + shares[id + 1] + shares[id + 2] + shares[id + 3] + own_bias},
                 {row * output_pitch + filter},
                 {count}};
  finish_quads(&quads, output_pitch, OUTPUT_ARGUMENTS);
}
