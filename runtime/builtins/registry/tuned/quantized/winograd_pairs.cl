// A quantised 3 x 3 layer on a CPU by Winograd's F(2 x 2, 3 x 3): 16 products for 36. With the
// filters' transform doubled along each axis it has no fractions, and gives exactly 4 times a sum.
//@ tuned: 1
//@ name: winograd_pairs
//@ priority: 10
#include "pairs.h"
//@ when: filt_h == 3 && filt_w == 3 && max(stride_h, stride_w, dilation_h, dilation_w, groups) == 1
//@ when: input_c % 16 == 0 && filt_k % 16 == 0 && input_c >= 32
//@ when: 4 * 255 * 255 * terms < 1 << 31
//@ let: tiles_h = ceil_div(output_h, 2), tiles_w = ceil_div(output_w, 2), blocks = filt_k / 16
//@ let: tiles = input_n * tiles_h * tiles_w
// With few tiles, reading the larger filters takes longer than is saved.
//@ when: tiles >= 32 && 3 * tiles <= output_pixels
//@ let: chunk = input_c <= 128 ? 50 : 30, chunks = ceil_div(tiles, chunk)
//@ let: item_blocks = max(1, min(4, chunks * blocks / (4 * device.compute_units)))
//@ keep: packed = 32 * input_c * filt_k
//@ scratch: spread = 32 * input_c * tiles
//@ prepare: pack(weights, weights_zero, packed, weights_unsigned, has_weights_zero, input_c)
//@   global(blocks) local(1)
//@ pass: transform(input, input_zero, spread, input_unsigned, input_offset, input_pitch, input_c,
//@   input_h, input_w, padding_h, padding_w, tiles_w) global(tiles_h, input_n) local(1, 1)
//@ pass: multiply(spread, packed, bias, input_c, blocks, item_blocks, chunk, tiles, output_h,
//@   output_w, output_offset, output_pitch, output, multiplier, residual, output_zero, output_min,
//@   output_max, add_residual, residual_unsigned, residual_zero, output_multiplier,
//@   residual_multiplier, total_zero, total_min, total_max)
//@   global(ceil_div(blocks, item_blocks), chunks) local(1, 1) if(IS_QUANTIZED)
//@ pass: multiply(spread, packed, bias, input_c, blocks, item_blocks, chunk, tiles, output_h,
//@   output_w, output_offset, output_pitch, output)
//@   global(ceil_div(blocks, item_blocks), chunks) local(1, 1) if(!IS_QUANTIZED)
//@ sample 4: input_n = 2, input_c = 48, input_h = 13, input_w = 10 + repeat, filt_k = 80,
//@   padding_h = repeat % 3, padding_right = 0, input_offset = 1, input_pitch = 50,
//@   output_offset = 3 * repeat, output_pitch = 80 + 3 * repeat, add_residual = repeat % 2

/// For each block of 16 filters and each of the 16 positions, a run of pairs of channels.
kernel void pack(global const char *weights, global const char *weights_zero, global short *packed,
                 int weights_unsigned, int has_weights_zero, int input_c) {
  packed += get_global_id(0) * 256 * input_c;
  for (size_t c = 0; c < input_c; ++c)
    for (int lane = 0; lane < 16; ++lane) {
      const size_t filter = get_global_id(0) * 16 + lane;
      short4 rows[3];
      UNROLLED for (int r = 0; r < 3; ++r) {
        short g[3];
        UNROLLED for (int s = 0; s < 3; ++s)
          g[s] = centered_weight(weights[(filter * input_c + c) * 9 + r * 3 + s], weights_zero,
                                 filter, weights_unsigned, has_weights_zero);
        rows[r] = (short4)(2 * g[0], g[0] + g[1] + g[2], g[0] - g[1] + g[2], 2 * g[2]);
      }
      const short16 all = (short16)(rows[0] + rows[0], rows[0] + rows[1] + rows[2],
                                    rows[0] - rows[1] + rows[2], rows[2] + rows[2]);
      for (int position = 0; position < 16; ++position)
        packed[(position * input_c + c / 2 * 2) * 16 + 2 * lane + c % 2] =
            ((const short *)&all)[position];
    }
}

INLINE void transform_four(short16 *d, int step) {
  const short16 second = d[step], third = d[2 * step];
  d[0] -= third;
  d[step] = second + third;
  d[2 * step] = third - second;
  d[3 * step] = second - d[3 * step];
}

/// An item takes a line of tiles. Each becomes 16 positions of input_c shorts.
kernel void transform(global const char *input, global const char *input_zero,
                      global short16 *spread, int input_unsigned, int input_offset, int input_pitch,
                      int input_c, int input_h, int input_w, int padding_h, int padding_w,
                      int tiles_w) {
  const short zero = widen(*input_zero, input_unsigned);
  const int top = 2 * (int)get_global_id(0) - padding_h, vectors = input_c / 16;
  input += input_offset + get_global_id(1) * input_h * input_w * input_pitch;
  spread += (get_global_id(1) * get_global_size(0) + get_global_id(0)) * tiles_w * input_c;
  for (int x = 0; x < tiles_w; ++x, spread += input_c)
    for (int vector = 0; vector < vectors; ++vector) {
      short16 d[16];
      UNROLLED for (int at = 0; at < 16; ++at) {
        const uint row = top + at / 4, column = 2 * x - padding_w + at % 4;
        d[at] = 0;
        if (row < input_h && column < input_w)
          d[at] = centered(input + ((size_t)row * input_w + column) * input_pitch + 16 * vector,
                           zero, input_unsigned);
      }
      UNROLLED for (int line = 0; line < 4; ++line)
        transform_four(d + 4 * line, 1);
      UNROLLED for (int line = 0; line < 4; ++line)
        transform_four(d + line, 4);
      UNROLLED for (int at = 0; at < 16; ++at)
        spread[at * vectors + vector] = d[at];
    }
}

kernel void multiply(global const short *spread, global const int16 *packed, global const int *bias,
                     int input_c, int blocks, int item_blocks, int chunk, int tiles, int output_h,
                     int output_w, int output_offset, int output_pitch, RESULT_PARAMETERS) {
  const int first_block = get_global_id(0) * item_blocks, first_tile = get_global_id(1) * chunk;
  const int tiles_h = (output_h + 1) / 2, tiles_w = (output_w + 1) / 2, pairs = input_c / 2;
  for (int block = first_block; block < min(blocks, first_block + item_blocks); ++block) {
    Ahead ahead = ahead_of(packed + (block + 1) * 16 * pairs, min(chunk, tiles - first_tile));
    for (int tile = first_tile; tile < min(tiles, first_tile + chunk); tile += ROWS) {
      uint16 products[ROWS][16];
      for (size_t position = 0; position < 16; ++position) {
        uint16 sums[ROWS] = {0};
        global const short *rows[ROWS];
        UNROLLED for (int row = 0; row < ROWS; ++row)
          rows[row] = spread + ((size_t)min(tile + row, tiles - 1) * 16 + position) * input_c;
        add_run(sums, rows, packed + (block * 16 + position) * pairs, pairs, &ahead);
        UNROLLED for (int row = 0; row < ROWS; ++row)
          products[row][position] = sums[row];
      }
      for (int row = 0; row < min(ROWS, tiles - tile); ++row) {
        const int line = (tile + row) / tiles_w, x = (tile + row) % tiles_w * 2;
        const int y = line % tiles_h * 2;
        for (int down = 0; down < min(2, output_h - y); ++down) {
          const uint16 *m = products[row] + 4 * down;
          uint16 v[4];
          UNROLLED for (int i = 0; i < 4; ++i)
            v[i] = down ? m[i] - m[4 + i] - m[8 + i] : m[i] + m[4 + i] + m[8 + i];
          const size_t pixel = ((size_t)(line / tiles_h) * output_h + y + down) * output_w + x;
          for (int across = 0; across < min(2, output_w - x); ++across) {
            const int16 fourfold = as_int16(across ? v[1] - v[2] - v[3] : v[0] + v[1] + v[2]);
            store_all(as_uint16(fourfold >> 2) + as_uint16(UNALIGNED(int16, bias + 16 * block)),
                      output_offset + (pixel + across) * output_pitch + 16 * block, 16 * block,
                      RESULT_ARGUMENTS);
          }
        }
      }
    }
  }
}
