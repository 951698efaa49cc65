// A depthwise quantised layer on a CPU. An item takes a piece of a line, 16 channels at a time. A
// pair of adjacent channels meets (weight, 0) and (0, weight), which also widens the products.
//@ tuned: 1
//@ name: depthwise_pairs
//@ priority: 10
#include "pairs.h"
//@ when: filt_c == 1 && filt_k == groups && filt_k >= 16
// The last block overlaps the one before it, and would add a residual twice in place.
//@ when: filt_k % 16 == 0 || (IS_QUANTIZED ? !add_residual : 1)
//@ let: blocks = ceil_div(filt_k, 16), piece = min(output_w, ceil_div(16384, filt_k))
//@ keep: packed = 64 * blocks * terms
//@ prepare: pack(weights, weights_zero, packed, weights_unsigned, has_weights_zero, filt_k, terms)
//@   global(blocks) local(1)
//@ pass: convolve(input, input_zero, packed, bias, input_unsigned, input_offset, input_pitch,
//@   filt_k, input_h, input_w, filt_h, filt_w, stride_h, stride_w, dilation_h, dilation_w,
//@   padding_h, padding_w, piece, output_w, output_offset, output_pitch, output, multiplier,
//@   residual, output_zero, output_min, output_max, add_residual, residual_unsigned, residual_zero,
//@   output_multiplier, residual_multiplier, total_zero, total_min, total_max)
//@   global(ceil_div(output_w, piece), output_h, input_n) local(1, 1, 1) if(IS_QUANTIZED)
//@ pass: convolve(input, input_zero, packed, bias, input_unsigned, input_offset, input_pitch,
//@   filt_k, input_h, input_w, filt_h, filt_w, stride_h, stride_w, dilation_h, dilation_w,
//@   padding_h, padding_w, piece, output_w, output_offset, output_pitch, output)
//@   global(ceil_div(output_w, piece), output_h, input_n) local(1, 1, 1) if(!IS_QUANTIZED)
//@ sample 4: input_n = 2, input_c = 32 + repeat / 2 * 5, groups = input_c, filt_k = input_c,
//@   input_h = 9, input_w = 22, stride_w = 1 + repeat % 2, add_residual = repeat == 0,
//@   input_offset = 3, input_pitch = 41, output_offset = 1, output_pitch = 40
//@ sample: input_c = 1024, groups = 1024, filt_k = 1024, input_h = 4, input_w = 37, filt_h = 2,
//@   filt_w = 5, dilation_h = 2, dilation_w = 3, stride_h = 2, padding_w = 7

#define PIXELS 4

kernel void pack(global const char *weights, global const char *weights_zero, global short *packed,
                 int weights_unsigned, int has_weights_zero, int channels, int taps) {
  const size_t first = min((int)get_global_id(0) * 16, channels - 16);
  packed += get_global_id(0) * taps * 32;
  for (int tap = 0; tap < taps; ++tap, packed += 32)
    for (int lane = 0; lane < 16; ++lane) {
      const short weight = centered_weight(weights[(first + lane) * taps + tap], weights_zero,
                                           first + lane, weights_unsigned, has_weights_zero);
      packed[lane] = lane % 2 ? 0 : weight;
      packed[16 + lane] = lane % 2 ? weight : 0;
    }
}

/// The even channels' sums are in the low half, and the odd ones' in the high half.
INLINE uint16 products(global const char *input, int16 weights, short zero, int is_unsigned) {
  const int8 pairs = as_int8(centered(input, zero, is_unsigned));
  return multiply_pairs16((int16)(pairs, pairs), weights);
}

kernel void convolve(global const char *input, global const char *input_zero,
                     global const int16 *packed, global const int *bias, int input_unsigned,
                     int input_offset, int input_pitch, int channels, int input_h, int input_w,
                     int filt_h, int filt_w, int stride_h, int stride_w, int dilation_h,
                     int dilation_w, int padding_h, int padding_w, int piece, int output_w,
                     int output_offset, int output_pitch, RESULT_PARAMETERS) {
  const short zero = widen(*input_zero, input_unsigned);
  const int first = get_global_id(0) * piece, end = first + min(piece, output_w - first);
  const int top = (int)get_global_id(1) * stride_h - padding_h;
  const size_t line = get_global_id(2) * get_global_size(1) + get_global_id(1);
  const size_t step = (size_t)stride_w * input_pitch;
  input += input_offset + get_global_id(2) * input_h * input_w * input_pitch;
  for (int x = first; x < end; x += PIXELS) {
    const int left = x * stride_w - padding_w, count = min(PIXELS, end - x);
    const bool is_inside = count == PIXELS && left >= 0 &&
                           left + (PIXELS - 1) * stride_w + (filt_w - 1) * dilation_w < input_w;
    for (int block = 0; block * 16 < channels; ++block) {
      const int channel = min(block * 16, channels - 16);
      uint16 sums[PIXELS] = {0};
      for (int r = 0; r < filt_h; ++r) {
        const int row = top + r * dilation_h;
        if (row < 0 || row >= input_h)
          continue;
        global const int16 *weights = packed + ((size_t)block * filt_h + r) * filt_w;
        global const char *from = input + ((long)row * input_w + left) * input_pitch + channel;
        for (int s = 0; s < filt_w; ++s, from += (long)dilation_w * input_pitch)
          if (is_inside) {
            UNROLLED for (int pixel = 0; pixel < PIXELS; ++pixel)
              sums[pixel] += products(from + pixel * step, weights[s], zero, input_unsigned);
          } else {
            UNROLLED for (int pixel = 0; pixel < PIXELS; ++pixel)
              if (pixel < count && (uint)(left + pixel * stride_w + s * dilation_w) < input_w)
                sums[pixel] += products(from + pixel * step, weights[s], zero, input_unsigned);
          }
      }
      UNROLLED for (int pixel = 0; pixel < PIXELS; ++pixel)
        if (pixel < count)
          store_all(sums[pixel].s08192a3b4c5d6e7f + as_uint16(UNALIGNED(int16, bias + channel)),
                    output_offset + (line * output_w + x + pixel) * output_pitch + channel, channel,
                    RESULT_ARGUMENTS);
    }
  }
}
