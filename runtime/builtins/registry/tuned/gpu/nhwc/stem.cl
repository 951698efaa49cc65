// A network's first layer, which has too few channels for a product. A work-group holds its part of
// the image and its weights in local memory. A work-item makes a column of ROWS pixels, for QUADS
// quads of filters, and LANES work-items share that column.
//@ tuned: 1
//@ name: stem
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.*
//@ priority: 15
#include "layer.h"
//@ when: input_c <= 4 && max(groups, dilation_h, dilation_w) == 1 && !scale_input
//@ when: max(filt_h, filt_w) <= 7 && max(stride_h, stride_w) <= 2 && min(output_h, output_w) >= 8
//@ define: CHANNELS = input_c, FILTER_H = filt_h, FILTER_W = filt_w, STRIDE_H = stride_h,
//@   STRIDE_W = stride_w, WIDE_OUTPUT = is_output_aligned && filt_k % 4 == 0
//@ define: ROWS = 4, QUADS = filt_k <= 16 ? 1 : 2, LANES = 4
//@ define: TILE_W = 16, TILE_H = 128 / LANES / TILE_W * ROWS, TILE_QUADS = LANES * QUADS
//@ define: PATCH_H = (TILE_H - 1) * stride_h + filt_h, PATCH_W = (TILE_W - 1) * stride_w + filt_w,
//@   OUTPUT_QUADS = ROWS
//@ when: 4 * PATCH_H * PATCH_W * input_c + 16 * terms * TILE_QUADS < device.local_memory
//@ let: chunks = ceil_div(filt_k, 4 * TILE_QUADS), packed_pitch = chunks * 4 * TILE_QUADS
#include "by_term.h"
#include "output.h"
//@ pass: convolve(input, packed, output, bias, residual, output_offset, output_pitch,
//@   residual_mode, activation, activation_a, activation_b, input_offset, input_pitch, input_h,
//@   input_w, output_h, output_w, padding_h, padding_w, filt_k, chunks)
//@   global(ceil_div(output_w, TILE_W) * chunks * 128, ceil_div(output_h, TILE_H), input_n)
//@   local(128, 1, 1)
//@ sample: input_n = 2, input_c = 3, input_h = 37, input_w = 41, filt_k = 40, filt_h = 7,
//@   filt_w = 7, stride_h = 2, stride_w = 2, padding_h = 3, padding_w = 3, output_offset = 4,
//@   output_pitch = 48
//@ sample: input_c = 2, input_h = 19, input_w = 33, filt_k = 13, filt_w = 2, stride_w = 2,
//@   input_offset = 1, input_pitch = 3, residual_mode = 3, activation = 6

#define LINE (PATCH_W * CHANNELS)
#define LINE_LOADS ((LINE + 127) / 128)
#define WEIGHT_QUADS (FILTER_H * FILTER_W * CHANNELS * TILE_QUADS)
#define WEIGHT_LOADS ((WEIGHT_QUADS + 127) / 128)
#define INPUT_ROWS ((ROWS - 1) * STRIDE_H + FILTER_H)

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void
convolve(global const ELEMENT *restrict input, global const float *restrict packed,
         OUTPUT_PARAMETERS, int input_offset, int input_pitch, int input_h, int input_w,
         int output_h, int output_w, int padding_h, int padding_w, int filters, int chunks) {
  local float patch[PATCH_H][LINE];
  local float4 weights[WEIGHT_QUADS];
  const uint id = get_local_id(0), image = get_group_id(2);
  const uint tile_x = (uint)get_group_id(0) / chunks * TILE_W, tile_y = get_group_id(1) * TILE_H;
  const int first_quad = (uint)get_group_id(0) % chunks * TILE_QUADS;
  // Two neighbours read the same weights, which lets the device merge their reads.
  const uint lane = id / 2 % LANES, place = id / (2 * LANES) * 2 + id % 2;
  const uint x = place % TILE_W, y = place / TILE_W * ROWS;

  float4 sums[QUADS][ROWS];
  UNROLLED for (int j = 0; j < QUADS; ++j)
    EACH_QUAD sums[j][i] = load_biases(bias, 4 * (first_quad + j * LANES + lane), filters);
  // All loads come before all stores, so that they are in flight together.
  float pixels[LINE_LOADS][PATCH_H];
  float4 fetched[WEIGHT_LOADS];
  UNROLLED for (int i = 0; i < WEIGHT_LOADS; ++i) {
    const uint at = min(id + i * 128, (uint)WEIGHT_QUADS - 1);
    fetched[i] = load_floats(
        packed, 4 * (at / TILE_QUADS * chunks * TILE_QUADS + first_quad + at % TILE_QUADS));
  }
  UNROLLED for (int i = 0; i < LINE_LOADS; ++i) {
    // Above and to the left of the input, these wrap around.
    const uint at = id + i * 128, top = tile_y * STRIDE_H - padding_h;
    const uint column = tile_x * STRIDE_W - padding_w + at / CHANNELS;
    const uint first = input_offset + ((image * input_h + top) * input_w + column) * input_pitch +
                       at % CHANNELS;
    UNROLLED for (uint row = 0; row < PATCH_H; ++row)
      pixels[i][row] = (at < LINE) & (top + row < input_h) & (column < input_w)
                           ? load(input, first + row * input_w * input_pitch)
                           : 0;
  }
  UNROLLED for (int i = 0; i < LINE_LOADS; ++i)
    if (id + i * 128 < LINE)
      UNROLLED for (int row = 0; row < PATCH_H; ++row)
        patch[row][id + i * 128] = pixels[i][row];
  UNROLLED for (int i = 0; i < WEIGHT_LOADS; ++i)
    if (id + i * 128 < WEIGHT_QUADS)
      weights[id + i * 128] = fetched[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  ROLLED for (int s = 0; s < FILTER_W; ++s)
    UNROLLED for (int c = 0; c < CHANNELS; ++c) {
      float values[INPUT_ROWS];
      UNROLLED for (int row = 0; row < INPUT_ROWS; ++row)
        values[row] = patch[y * STRIDE_H + row][(x * STRIDE_W + s) * CHANNELS + c];
      UNROLLED for (int r = 0; r < FILTER_H; ++r)
        UNROLLED for (int j = 0; j < QUADS; ++j) {
          const int term = (r * FILTER_W + s) * CHANNELS + c;
          const float4 quad = weights[term * TILE_QUADS + j * LANES + lane];
          EACH_QUAD sums[j][i] += values[i * STRIDE_H + r] * quad;
        }
    }

  UNROLLED for (int j = 0; j < QUADS; ++j) {
    const int filter = 4 * (first_quad + j * LANES + lane);
    Quads quads;
    EACH_QUAD {
      const uint row = tile_y + y + i, column = tile_x + x;
      quads.values[i] = sums[j][i];
      quads.places[i] = ((image * output_h + row) * output_w + column) * output_pitch + filter;
      quads.counts[i] = (row < output_h) & (column < output_w) ? filters - filter : 0;
    }
    finish_quads(&quads, 1, OUTPUT_ARGUMENTS);
  }
}
