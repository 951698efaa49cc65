// A depthwise convolution, a few neighbours in a row by two vectors of channels at a time.
//@ tuned: 1
//@ name: cpu_depthwise
//@ priority: 42
//@ when: filt_c == 1 && filt_k == groups && filt_k >= 8
//@ let: widest_vector = filt_k / 2
#include "vectors.h"
//@ define: VECTORS = 2, PIXELS = 7
#include "epilogue.h"
//@ let: blocks = ceil_div(filt_k, 2 * LANES), lines = input_n * output_h
//@ when: (output_w + PIXELS) * stride_w + window_w < 1 << 31
//@ keep: packed = 4 * blocks * 2 * LANES * terms
//@ prepare: pack(weights, packed, filt_k, terms) global(blocks) local(1)
//@ let: items = max(1, min(wanted_items, output_pixels * filt_k * terms / 32768))
//@ pass: convolve(input, packed, bias, input_scale, input_c, input_h, input_w, filt_h, filt_w,
//@   stride_h, stride_w, dilation_h, dilation_w, padding_h, padding_w, input_offset, input_pitch,
//@   scale_input, output_h, output_w, lines, residual, output, output_offset, output_pitch,
//@   residual_mode, activation, activation_a, activation_b)
//@   global(min(items, lines), min(max(items / lines, 1), input_c / (2 * LANES))) local(1, 1)
//@ sample 4: input_n = 2, input_c = 35, groups = 35, filt_k = 35, input_h = 3, input_w = 9,
//@   residual_mode = repeat, scale_input = repeat % 2, input_offset = 1, input_pitch = 37,
//@   output_offset = 2, output_pitch = 38
//@ sample: input_c = 32, groups = 32, filt_k = 32, input_h = 7, input_w = 31, filt_h = 5,
//@   filt_w = 4, stride_h = 2, stride_w = 2, dilation_h = 2, dilation_w = 3, padding_h = 4,
//@   activation = 7
//@ sample: input_c = 200, groups = 200, filt_k = 200, input_h = 1, input_w = 40, residual_mode = 1

#define BLOCK (VECTORS * LANES)

/// The last block ends with the last channel, so it may overlap the one before.
INLINE int block_start(int block, int channels) { return lesser(block * BLOCK, channels - BLOCK); }

/// A block is [tap][channel].
KERNEL void pack(global const float *weights, global float *packed, int channels, int taps) {
  const size_t block = get_global_id(0), first = block_start(block, channels);
  ROLLED for (size_t tap = 0; tap < taps; ++tap)
    ROLLED for (int c = 0; c < BLOCK; ++c)
      packed[(block * taps + tap) * BLOCK + c] = weights[(first + c) * taps + tap];
}

/// A line of the output, and the `rows` of its windows that are not padding.
typedef struct {
  global const float *input, *bias, *scale;
  global const floats *weights;
  long pitch, row_step;
  size_t at;
  int rows, channels, input_w, filt_w, taps, stride, dilation, first_block, end_block;
} Line;

OUTLINE void convolve_pixels(const Line *l, const Epilogue *e, int x, int left, int pixels) {
  const long step = l->stride * l->pitch;
  ROLLED for (int block = l->first_block; block < l->end_block; ++block) {
    const int channel = block_start(block, l->channels);
    floats sums[PIXELS][VECTORS];
    UNROLLED(i, PIXELS) UNROLLED(j, VECTORS) sums[i][j] = 0;
    ROLLED for (int s = 0; s < l->filt_w; ++s) {
      const int column = left + s * l->dilation;
      global const floats *weights = l->weights + ((size_t)block * l->taps + s) * VECTORS;
      global const float *input = l->input + (column * l->pitch + channel);
#define ADD_COLUMN(IS_INSIDE)                                                                      \
  ROLLED for (int r = l->rows; r > 0; --r, input += l->row_step, weights += l->filt_w * VECTORS) { \
    const floats weight[VECTORS] = {weights[0], weights[1]};                                       \
    UNROLLED(i, PIXELS) if (IS_INSIDE)                                                             \
      UNROLLED(j, VECTORS) sums[i][j] += load(input + i * step + j * LANES) * weight[j];           \
  }
      if (column >= 0 && column + (PIXELS - 1) * l->stride < l->input_w)
        ADD_COLUMN(true)
      else
        ADD_COLUMN((uint)(column + i * l->stride) < l->input_w)
    }
    UNROLLED(j, VECTORS) {
      const floats scale = l->scale ? load(l->scale + channel + j * LANES) : 1;
      const floats bias = load(l->bias + channel + j * LANES);
      UNROLLED(i, PIXELS) sums[i][j] = sums[i][j] * scale + bias;
    }

    const size_t at = l->at + x * e->pitch + channel;
    const int overlap = block * BLOCK - channel;
    if (overlap == 0 || !e->residual_mode) {
      finish_registers(e, sums, PIXELS, VECTORS, at, pixels, BLOCK);
      continue;
    }
    // The residual may be the output, so no channel may be stored twice.
    floats rest[PIXELS][VECTORS];
    UNROLLED(i, PIXELS) UNROLLED(j, VECTORS) rest[i][j] = sums[i][j];
    ROLLED for (int index = 0; index < PIXELS * BLOCK - overlap; ++index)
      ((float *)rest)[index] = ((float *)rest)[index + overlap];
    finish(e, rest, at + overlap, pixels, BLOCK - overlap);
  }
}

KERNEL void convolve(global const float *input, global const floats *packed,
                     global const float *bias, global const float *input_scale, int channels,
                     int input_h, int input_w, int filt_h, int filt_w, int stride_h, int stride_w,
                     int dilation_h, int dilation_w, int padding_h, int padding_w, int input_offset,
                     int input_pitch, int scale_input, int output_h, int output_w, int lines,
                     EPILOGUE_PARAMETERS) {
  const Epilogue epilogue = EPILOGUE;
  Line l = {.bias = bias,
            .pitch = input_pitch,
            .row_step = (long)dilation_h * input_w * input_pitch,
            .channels = channels,
            .input_w = input_w,
            .filt_w = filt_w,
            .taps = filt_h * filt_w,
            .stride = stride_w,
            .dilation = dilation_w};
  // Blocks that overlap belong to one work-item.
  const size_t part = get_global_id(1), parts = get_global_size(1);
  l.first_block = part_start(channels / BLOCK, part, parts);
  l.end_block = part + 1 < parts ? part_start(channels / BLOCK, part + 1, parts)
                                 : (channels - 1) / BLOCK + 1;
  const int end = part_start(lines, get_global_id(0) + 1, get_global_size(0));
  ROLLED for (int line = part_start(lines, get_global_id(0), get_global_size(0)); line < end; ++line) {
    const long image = line / output_h, top = line % output_h * stride_h - padding_h;
    const long first = top < 0 ? (dilation_h - 1 - top) / dilation_h : 0;
    l.rows = lesser(filt_h, (input_h - top + dilation_h - 1) / dilation_h) - first;
    l.input = input + input_offset + (image * input_h + top + first * dilation_h) * input_w * l.pitch;
    l.weights = packed + first * filt_w * VECTORS;
    l.scale = scale_input ? input_scale + image * channels : 0;
    l.at = (size_t)line * output_w * output_pitch;
    ROLLED for (int x = 0; x < output_w; x += PIXELS)
      convolve_pixels(&l, &epilogue, x, x * stride_w - padding_w, lesser(output_w - x, PIXELS));
  }
}
