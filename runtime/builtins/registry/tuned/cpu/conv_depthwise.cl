// A depthwise convolution, a few pixels of a row by a vector of channels at a time. With the usual
// widths and strides, an input is loaded once for all the windows of those pixels that it is in.
//@ tuned: 1
//@ name: cpu_depthwise
//@ priority: 42
//@ when: filt_c == 1 && filt_k == groups && filt_k >= 4
//@ let: widest_vector = filt_k
#include "vectors.h"
//@ define: VECTORS = 1, PIXELS = 7
#include "epilogue.h"
//@ let: blocks = ceil_div(filt_k, LANES), lines = input_n * output_h
//@ when: (output_w + PIXELS * dilation_w) * stride_w + window_w < 1 << 31 && lines < 1 << 31
//@ keep: packed = 4 * blocks * LANES * terms
//@ prepare: pack(weights, packed, filt_k, terms) global(blocks) local(1)
//@ let: items = max(1, min(wanted_items, output_pixels * filt_k * terms / 32768))
//@ pass: convolve(call, input, packed, bias, input_scale, residual, output)
//@   global(min(items, lines), max(min(items / lines, input_c / (16 * LANES)), 1)) local(1, 1)
//@ sample 4: input_n = 2, input_c = 19, groups = 19, filt_k = 19, input_h = 3, input_w = 9,
//@   residual_mode = repeat, scale_input = repeat % 2, input_offset = 1, input_pitch = 21,
//@   output_offset = 2, output_pitch = 22
//@ sample 12: input_c = 16, groups = 16, filt_k = 16, input_h = 4, input_w = 37, filt_h = 2,
//@   filt_w = 3 + repeat % 3 * 2, stride_w = 1 + repeat / 3 % 2, dilation_w = 1 + repeat / 6,
//@   stride_h = 2, dilation_h = 2, padding_h = 3, padding_w = 2, activation = pick(1, 7)
//@ sample: input_c = 515, groups = 515, filt_k = 515, input_h = 1, input_w = 15, residual_mode = 1

/// The last block ends with the last channel, so it may overlap the one before.
INLINE int block_start(int block, int channels) { return lesser(block * LANES, channels - LANES); }

/// A block is [tap][channel].
KERNEL void pack(global const float *weights, global float *packed, int channels, int taps) {
  const size_t block = get_global_id(0), first = block_start(block, channels);
  ROLLED for (size_t tap = 0; tap < taps; ++tap)
    ROLLED for (int c = 0; c < LANES; ++c)
      packed[(block * taps + tap) * LANES + c] = weights[(first + c) * taps + tap];
}

/// A line of the output, and the `rows` of its windows that are not padding.
typedef struct {
  global const float *input, *bias, *scale;
  global const floats *weights;
  long pitch, row_step, taps;
  int rows, channels, input_w, filt_w, dilation, first_block, end_block;
  int gap; ///< Between the columns that slide() reads.
} Line;

/// A bit for each of `count` columns that is in the input.
INLINE uint columns_inside(const Line *l, int left, int count) {
  if (left >= 0 && left + (count - 1) * l->gap < l->input_w)
    return UINT_MAX;
  uint inside = 0;
  ROLLED for (int n = 0; n < count; ++n)
    inside |= (uint)((uint)(left + n * l->gap) < l->input_w) << n;
  return inside;
}

#define WIDEST 7

/// Adds `width` columns of the filter. Tap s of pixel i is the input's column i * stride + s.
INLINE void slide(floats sums[PIXELS][1], const Line *l, global const float *input,
                  global const floats *weights, uint inside, int width, int stride) {
  const long step = l->gap * l->pitch;
  ROLLED for (int r = l->rows; r > 0; --r, input += l->row_step, weights += l->filt_w) {
    floats taps[WIDEST];
    UNROLLED_BELOW(s, width, WIDEST) taps[s] = weights[s];
    UNROLLED_BELOW(n, (PIXELS - 1) * stride + width, 2 * PIXELS + WIDEST)
      if (__builtin_expect(inside >> n & 1, 1)) {
        const floats value = load(input + n * step);
        UNROLLED(i, PIXELS)
          if (n >= i * stride && n < i * stride + width)
            sums[i][0] += value * taps[n - i * stride];
      }
  }
}

/// A `width` of 1 takes any filter, a column at a time.
INLINE void convolve_pixels(const Line *l, const Epilogue *e, size_t at, int left, int pixels,
                            int width, int stride) {
  const uint inside = columns_inside(l, left, (PIXELS - 1) * stride + width);
  global const float *const input = l->input + left * l->pitch;
  // What the next pixels read of the rows that the last line did not.
  global const float *ahead =
      input + (l->rows - stride) * l->row_step + (PIXELS * stride + width) * l->pitch + 256;
  ROLLED for (int block = l->first_block; block < l->end_block; ++block) {
    const int channel = block_start(block, l->channels);
    global const floats *const weights = l->weights + block * l->taps;
    UNROLLED_BELOW(r, stride, 2) UNROLLED_BELOW(n, (PIXELS * stride * LANES + 15) / 16, 2 * PIXELS)
      PREFETCH(ahead + r * l->row_step + 16 * n);
    ahead += PIXELS * stride * LANES;
    floats sums[PIXELS][1];
    UNROLLED(i, PIXELS) sums[i][0] = 0;
    if (width > 1)
      slide(sums, l, input + channel, weights, inside, width, stride);
    else
      ROLLED for (int s = 0; s < l->filt_w; ++s)
        slide(sums, l, input + s * l->dilation * l->pitch + channel, weights + s,
              columns_inside(l, left + s * l->dilation, PIXELS), 1, 1);
    if (__builtin_expect(l->scale != 0, 0))
      UNROLLED(i, PIXELS) sums[i][0] *= load(l->scale + channel);
    UNROLLED(i, PIXELS) sums[i][0] += load(l->bias + channel);

    const int overlap = block * LANES - channel;
    if (__builtin_expect(overlap == 0 || !e->residual_mode, 1)) {
      finish_registers(e, sums, PIXELS, 1, at + channel, pixels, LANES);
      continue;
    }
    // The residual may be the output, so no channel may be stored twice.
    floats rest[PIXELS][1];
    UNROLLED(i, PIXELS) rest[i][0] = sums[i][0];
    ROLLED for (int index = 0; index < PIXELS * LANES - overlap; ++index)
      ((float *)rest)[index] = ((float *)rest)[index + overlap];
    finish(e, rest, at + channel + overlap, pixels, LANES - overlap);
  }
}

#define EACH_FORM(DO) DO(3, 1) DO(3, 2) DO(5, 1) DO(5, 2) DO(7, 1) DO(1, 1)
#define DEFINE(WIDTH, STRIDE)                                                                      \
  OUTLINE void form_##WIDTH##_##STRIDE(const Line *l, const Epilogue *e, size_t at, int left,      \
                                       int pixels) {                                               \
    convolve_pixels(l, e, at, left, pixels, WIDTH, STRIDE);                                        \
  }
EACH_FORM(DEFINE)

KERNEL void convolve(global const Call *call, global const float *input,
                     global const floats *packed, global const float *bias,
                     global const float *input_scale, global const float *residual,
                     global float *output) {
  const Call c = *call;
  const int channels = c.input_c;
#define FITS(WIDTH, STRIDE) c.filt_w == WIDTH && c.stride_w == STRIDE ? 4 * WIDTH + STRIDE :
  const int form = EACH_FORM(FITS) 4 * 1 + 1;
  // Pixels that are a dilation apart share their inputs, so those go together.
  const int phases = form == 4 * 1 + 1 ? 1 : c.dilation_w;
  Epilogue epilogue = epilogue_of(&c, residual, output);
  epilogue.pitch *= phases;
  Line l = {.bias = bias,
            .pitch = c.input_pitch,
            .row_step = (long)c.dilation_h * c.input_w * c.input_pitch,
            .taps = c.filt_h * c.filt_w,
            .channels = channels,
            .input_w = c.input_w,
            .filt_w = c.filt_w,
            .dilation = c.dilation_w,
            .gap = form == 4 * 1 + 1 ? c.stride_w : c.dilation_w};
  // Blocks that overlap belong to one work-item.
  const Part blocks = my_part(channels / LANES, 1);
  l.first_block = blocks.first;
  l.end_block = blocks.end + (blocks.end == channels / LANES && channels % LANES != 0);

  const Part mine = my_part(c.input_n * c.output_h, 0);
  ROLLED for (int line = mine.first; line < mine.end; ++line) {
    const long image = line / c.output_h, top = line % c.output_h * c.stride_h - c.padding_h;
    const long first = top < 0 ? (c.dilation_h - 1 - top) / c.dilation_h : 0;
    l.rows = lesser(c.filt_h, (c.input_h - top + c.dilation_h - 1) / c.dilation_h) - first;
    l.input = input + c.input_offset +
              (image * c.input_h + top + first * c.dilation_h) * c.input_w * c.input_pitch;
    l.weights = packed + first * c.filt_w;
    l.scale = c.scale_input ? input_scale + image * channels : 0;
    ROLLED for (int start = 0; start < c.output_w; start += PIXELS * phases)
      ROLLED for (int x = start; x < lesser(start + phases, c.output_w); ++x) {
        const size_t at = ((size_t)line * c.output_w + x) * c.output_pitch;
        const int pixels =
            x + PIXELS * phases <= c.output_w ? PIXELS : (c.output_w - x - 1) / phases + 1;
#define CALL(WIDTH, STRIDE)                                                                        \
  if (form == 4 * WIDTH + STRIDE)                                                                  \
    form_##WIDTH##_##STRIDE(&l, &epilogue, at, x * c.stride_w - c.padding_w, pixels);
        EACH_FORM(CALL)
      }
  }
}
