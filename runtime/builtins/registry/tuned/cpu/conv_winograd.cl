// A 3 x 3 convolution by Winograd's F(4 x 4, 3 x 3). A patch of 6 x 6 inputs gives 4 x 4 outputs
// for 36 products, a quarter as many as usual.
//@ tuned: 1
//@ name: cpu_winograd
//@ priority: 41
//@ when: filt_h == 3 && filt_w == 3 && max(stride_h, stride_w, dilation_h, dilation_w, groups) == 1
//@ when: min(input_c, filt_k) >= 16 && !scale_input
//@ let: widest_vector = 16
#include "vectors.h"
//@ define: VECTORS = 2
#include "epilogue.h"
#include "tile.h"
//@ let: across = ceil_div(output_w, 4), down = ceil_div(output_h, 4),
//@   patches = input_n * down * across, tiles = ceil_div(patches, ROWS),
//@   panels = ceil_div(filt_k, 2 * LANES), packed_bytes = 4 * 36 * panels * 2 * LANES * input_c
// With few patches, the time goes in reading weights, which are four times as large here.
//@ when: patches >= 9 && output_pixels >= 6 * patches && max(patches, 36 * input_c) < 1 << 28
// A span is the tiles that use a panel in turn. If there are spans enough, a work-item transforms
// its own, which stay in its cache. Otherwise a first pass transforms them all.
//@ let: short_span = packed_bytes <= 1 << 18 ? 1 : packed_bytes <= 1 << 20 ? 2 : 4,
//@   is_fused = tiles >= 4 * short_span * device.compute_units && packed_bytes <= 1 << 23,
//@   spans = ceil_div(tiles, is_fused ? short_span : 6), span = ceil_div(tiles, spans),
//@   items = is_fused ? min(spans, wanted_items) : spans,
//@   point_step = span * ROWS * input_c + 16
//@ scratch: points = 4 * items * 36 * point_step
//@ keep: packed = packed_bytes
//@ prepare: pack(weights, packed, filt_k, input_c) global(panels) local(1)
//@ pass: convolve(call, input, packed, bias, points, residual, output, spans, point_step, 1,
//@   is_fused) global(is_fused ? 1 : ceil_div(wanted_items, items), items) local(1, 1)
//@ pass: convolve(call, input, packed, bias, points, residual, output, spans, point_step, 0, 1)
//@   global(min(panels, ceil_div(wanted_items, items)), items) local(1, 1) if(!is_fused)
//@ sample 4: input_n = 2, input_c = 19, input_h = 9, input_w = 7, filt_k = 35, padding_w = repeat,
//@   residual_mode = repeat, input_offset = 1, input_pitch = 21, output_offset = 2,
//@   output_pitch = 38, activation = pick(0, 1, 7)
//@ sample: input_c = 16, input_h = 6, input_w = 50 * device.compute_units, filt_k = 16

#define LONGEST_SPAN 6

// The polynomials are evaluated at 0, +-P, +-Q and infinity. These round less than 1 and 2 do.
#define P 0.625f
#define Q 1.5f

INLINE void transform_weights(const floats *g, int step, floats *to, int to_step) {
  const floats a = g[0], b = g[step], c = g[2 * step];
  const float for_p = 1 / (2 * P * P * (P * P - Q * Q)), for_q = 1 / (2 * Q * Q * (Q * Q - P * P));
  to[0] = a * (1 / (P * P * Q * Q));
  to[to_step] = (a + P * P * c + P * b) * for_p;
  to[2 * to_step] = (a + P * P * c - P * b) * for_p;
  to[3 * to_step] = (a + Q * Q * c + Q * b) * for_q;
  to[4 * to_step] = (a + Q * Q * c - Q * b) * for_q;
  to[5 * to_step] = c;
}

INLINE void transform_inputs(const floats d[6], floats *to, int step) {
  const floats even_p = d[4] - Q * Q * d[2], odd_p = d[3] - Q * Q * d[1];
  const floats even_q = d[4] - P * P * d[2], odd_q = d[3] - P * P * d[1];
  to[0] = d[4] - (P * P + Q * Q) * d[2] + P * P * Q * Q * d[0];
  to[step] = even_p + P * odd_p;
  to[2 * step] = even_p - P * odd_p;
  to[3 * step] = even_q + Q * odd_q;
  to[4 * step] = even_q - Q * odd_q;
  to[5 * step] = d[5] - (P * P + Q * Q) * d[3] + P * P * Q * Q * d[1];
}

INLINE void transform_sums(const floats *m, int step, floats *to, int to_step) {
  const floats even_p = m[step] + m[2 * step], odd_p = m[step] - m[2 * step];
  const floats even_q = m[3 * step] + m[4 * step], odd_q = m[3 * step] - m[4 * step];
  to[0] = m[0] + even_p + even_q;
  to[to_step] = P * odd_p + Q * odd_q;
  to[2 * to_step] = P * P * even_p + Q * Q * even_q;
  to[3 * to_step] = m[5 * step] + P * P * P * odd_p + Q * Q * Q * odd_q;
}

/// A panel is [point][channel][filter], with zeros after the last filter.
KERNEL void pack(global const float *weights, global floats *packed, int filters, int channels) {
  const size_t panel = get_global_id(0);
  ROLLED for (size_t c = 0; c < channels; ++c)
    ROLLED for (int j = 0; j < VECTORS; ++j) {
      floats taps[9], columns[6 * 3], row[6];
      ROLLED for (int lane = 0; lane < LANES; ++lane) {
        const size_t filter = panel * COLUMNS + j * LANES + lane;
        ROLLED for (int tap = 0; tap < 9; ++tap)
          ((float *)&taps[tap])[lane] =
              filter < filters ? weights[(filter * channels + c) * 9 + tap] : 0;
      }
      ROLLED for (int s = 0; s < 3; ++s)
        transform_weights(taps + s, 3, columns + s, 3);
      ROLLED for (int r = 0; r < 6; ++r) {
        transform_weights(columns + 3 * r, 1, row, 1);
        UNROLLED(s, 6) packed[((panel * 36 + r * 6 + s) * channels + c) * VECTORS + j] = row[s];
      }
    }
}

OUTLINE void transform_patch(global const float *pixels[6][6], int channels, global float *points,
                             size_t point_step) {
  ROLLED for (int next = 0; next < channels; next += LANES) {
    const int c = lesser(next, channels - LANES);
    floats columns[6 * 6], line[6];
    ROLLED for (int s = 0; s < 6; ++s) {
      UNROLLED(r, 6) line[r] = load(pixels[r][s] + c);
      transform_inputs(line, columns + s, 6);
    }
    ROLLED for (int r = 0; r < 6; ++r) {
      transform_inputs(columns + 6 * r, line, 1);
      UNROLLED(s, 6) store(line[s], points + (r * 6 + s) * point_step + c);
    }
  }
}

typedef floats PatchSums[36 * VECTORS];

OUTLINE void multiply_span(global const float *points, size_t point_step, size_t channels,
                           global const floats *panel, int tiles, PatchSums *products) {
  const int share = share_of_panel(tiles);
  ROLLED for (int point = 0; point < 36; ++point, panel += channels * VECTORS)
    ROLLED for (int t = 0; t < tiles; ++t) {
      global const float *rows[ROWS];
      UNROLLED(i, ROWS) rows[i] = points + point * point_step + (t * ROWS + i) * channels;
      floats sums[ROWS][VECTORS];
      EACH_SUM(ROWS, VECTORS) sums[i][j] = 0;
      Ahead ahead = next_panel(panel, channels, t, share);
      multiply_panel(sums, VECTORS, rows, panel, channels, &ahead);
      EACH_SUM(ROWS, VECTORS) products[t * ROWS + i][point * VECTORS + j] = sums[i][j];
    }
}

OUTLINE void finish_patch(const Epilogue *e, PatchSums products, const floats bias[VECTORS],
                          size_t at, size_t row_step, int rows, int pixels, int filters) {
  floats columns[4 * 6 * VECTORS];
  ROLLED for (int s = 0; s < 6 * VECTORS; ++s)
    transform_sums(products + s, 6 * VECTORS, columns + s, 6 * VECTORS);
  ROLLED for (int r = 0; r < rows; ++r) {
    floats sums[4][VECTORS];
    UNROLLED(j, VECTORS) {
      floats line[4];
      transform_sums(columns + r * 6 * VECTORS + j, VECTORS, line, 1);
      UNROLLED(i, 4) sums[i][j] = line[i] + bias[j];
    }
    finish_registers(e, sums, 4, VECTORS, at + r * row_step, pixels, filters);
  }
}

/// The place of a patch's first output.
typedef struct {
  long image;
  int y, x;
} Corner;

/// `points` is [work-item in dimension 1][point][patch][channel]. The work-items in dimension 0
/// divide the patches to transform, or else the panels.
KERNEL void convolve(global const Call *call, global const float *input,
                     global const floats *packed, global const float *bias, global float *points,
                     global const float *residual, global float *output, int spans, int point_step,
                     int transforms, int multiplies) {
  const Call c = *call;
  const int channels = c.input_c, filters = c.filt_k;
  const Epilogue epilogue = epilogue_of(&c, residual, output);
  const int across = (c.output_w + 3) / 4, down = (c.output_h + 3) / 4;
  const int patches = c.input_n * down * across;
  const int all_tiles = (patches + ROWS - 1) / ROWS, panels = (filters + COLUMNS - 1) / COLUMNS;
  points += get_global_id(1) * 36 * point_step;
  const Part my_spans = my_part(spans, 1), my_panels = my_part(multiplies ? panels : 0, 0);
  ROLLED for (int span = my_spans.first; span < my_spans.end; ++span) {
    const Part part = part_of(all_tiles, span, spans);
    const int tile = part.first, tiles = part.end - tile;
    Corner corners[LONGEST_SPAN * ROWS];
    ROLLED for (int p = 0; p < tiles * ROWS; ++p) {
      // The last patch fills the last tile.
      const int patch = lesser(tile * ROWS + p, patches - 1), line = patch / across;
      corners[p] = (Corner){line / down, line % down * 4, patch % across * 4};
    }

    const Part my_patches = my_part(transforms ? tiles * ROWS : 0, 0);
    ROLLED for (int p = my_patches.first; p < my_patches.end; ++p) {
      global const float *pixels[6][6];
      ROLLED for (int r = 0; r < 6; ++r) {
        const long y = corners[p].y - c.padding_h + (long)r, x = corners[p].x - c.padding_w;
        const long first = (corners[p].image * c.input_h + y) * c.input_w + x;
        UNROLLED(s, 6)
          pixels[r][s] = (ulong)y < c.input_h && (ulong)(x + s) < c.input_w
                             ? input + c.input_offset + (first + s) * c.input_pitch
                             : zeros_of(call);
      }
      transform_patch(pixels, channels, points + (size_t)p * channels, point_step);
    }

    ROLLED for (int panel = my_panels.first; panel < my_panels.end; ++panel) {
      PatchSums products[LONGEST_SPAN * ROWS];
      multiply_span(points, point_step, channels, packed + (size_t)panel * 36 * channels * VECTORS,
                    tiles, products);
      const int filter = panel * COLUMNS, count = lesser(filters - filter, COLUMNS);
      floats biases[VECTORS];
      UNROLLED(j, VECTORS) biases[j] = load_some(bias + filter + j * LANES, count - j * LANES);
      ROLLED for (int p = 0; p < lesser(tiles * ROWS, patches - tile * ROWS); ++p) {
        const Corner at = corners[p];
        finish_patch(&epilogue, products[p], biases,
                     ((at.image * c.output_h + at.y) * c.output_w + at.x) * c.output_pitch + filter,
                     (size_t)c.output_w * c.output_pitch, lesser(c.output_h - at.y, 4),
                     lesser(c.output_w - at.x, 4), count);
      }
    }
  }
}
