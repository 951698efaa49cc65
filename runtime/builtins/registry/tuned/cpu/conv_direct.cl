// Any convolution as a product of pixels by filters. The input is read in place, and the weights
// are packed in panels, each a tile wide.
//@ tuned: 1
//@ name: cpu_direct
//@ priority: 40
//@ let: widest_vector = 16
#include "vectors.h"
//@ let: group_filters = filt_k / groups
//@ define: VECTORS = LANES != 8 && (group_filters % (4 * LANES) == 0 || group_filters > 16 * LANES)
//@   ? 4 : 2
#include "epilogue.h"
#include "tile.h"
//@ let: group_panels = ceil_div(group_filters, VECTORS * LANES), panels = groups * group_panels,
//@   packed_bytes = 4 * panels * VECTORS * LANES * terms
// A tile has one input_scale, so it then stays within an image.
//@ let: batches = scale_input ? input_n : 1, pixels = output_pixels / batches,
//@   tiles = ceil_div(pixels, ROWS)
//@ when: pixels < 1 << 30 && terms < 1 << 30
// Work-items divide the larger operand between them, and each reads all of the other.
//@ let: items = max(1, min(wanted_items, tiles * packed_bytes / 65536) / batches),
//@   by_pixels = packed_bytes <= 131072 || input_pixels * input_c > filt_k * terms,
//@   first_parts = min(items, by_pixels ? tiles : panels),
//@   second_parts = min(items / first_parts, by_pixels ? panels : tiles)
// `span` tiles use a panel in turn. If all panels stay in the cache, the output is written in order.
//@ let: span = packed_bytes <= 131072 ? 1 : min(max(8192 / input_c, 36), 48)
//@ keep: packed = packed_bytes, zeros = 4 * filt_c
//@ prepare: pack(weights, packed, zeros, group_filters, group_panels, filt_c, filt_h * filt_w)
//@   global(panels) local(1)
//@ pass: convolve(input, packed, zeros, bias, input_scale, input_c, input_h, input_w, filt_c,
//@   filt_h, filt_w, stride_h, stride_w, dilation_h, dilation_w, padding_h, padding_w, input_offset,
//@   input_pitch, scale_input, output_h, output_w, pixels, group_filters, group_panels, panels, span,
//@   residual, output, output_offset, output_pitch, residual_mode, activation, activation_a,
//@   activation_b)
//@   global(by_pixels ? second_parts : first_parts, by_pixels ? first_parts : second_parts, batches)
//@   local(1, 1, 1)
//@ sample 12: input_c = 9, input_h = 1, input_w = 13, filt_k = pick(24, 64), filt_h = 1, filt_w = 1,
//@   padding_h = 0, padding_w = 0, activation = repeat < 4 ? 0 : repeat < 8 ? 1 : 3,
//@   residual_mode = repeat % 4
//@ sample: input_c = 3, input_h = 9, input_w = 40, filt_k = 16, filt_w = 5, stride_w = 2
//@ sample: input_n = 2, input_c = 8, groups = 2, input_h = 3, input_w = 3, filt_k = 70,
//@   scale_input = 1, activation = 8
//@ sample: input_c = 130, input_h = 1, input_w = 7, filt_k = 270, filt_h = 1, filt_w = 1,
//@   padding_h = 0, padding_w = 0

#define LONGEST_SPAN 48

/// A panel is [tap][channel][filter], with zeros after a group's last filter.
KERNEL void pack(global const float *weights, global float *packed, global float *zeros,
                 int group_filters, int group_panels, int filt_c, int taps) {
  const size_t panel = get_global_id(0), terms = (size_t)taps * filt_c;
  const int first = panel % group_panels * COLUMNS, filters = group_filters - first;
  weights += (panel / group_panels * group_filters + first) * terms;
  packed += panel * terms * COLUMNS;
  ROLLED for (size_t c = 0; c < filt_c; ++c) {
    if (panel == 0)
      zeros[c] = 0;
    ROLLED for (size_t tap = 0; tap < taps; ++tap)
      ROLLED for (int f = 0; f < COLUMNS; ++f)
        packed[(tap * filt_c + c) * COLUMNS + f] =
            f < filters ? weights[f * terms + c * taps + tap] : 0;
  }
}

typedef struct {
  int input_h, input_w, channels, filt_h, filt_w, dilation_h, dilation_w;
  long pitch;
  int adjacent_taps; ///< How many taps of a row are one run of memory.
  global const float *zeros;
} Layer;

/// The input's windows for the pixels of a tile.
typedef struct {
  long start[ROWS];
  int top[ROWS], left[ROWS];
  bool is_inside; ///< Whether none of them has padding.
} Windows;

/// What the tiles of one panel share. The pointers are to its group and its first filter.
typedef struct {
  global const float *input, *scale;
  global const floats *weights;
  floats bias[VECTORS];
  int filters;
} Panel;

INLINE void convolve_tile(const Layer *l, const Windows *w, const Panel *p, const Epilogue *e,
                          Ahead ahead, size_t at, int pixels, int vectors) {
  floats sums[ROWS][VECTORS];
  EACH_SUM(ROWS, vectors) sums[i][j] = p->bias[j];
  const int taps = w->is_inside ? l->adjacent_taps : 1;
  const long run = (long)taps * l->channels;
  global const floats *weights = p->weights;
  ROLLED for (int r = 0; r < l->filt_h; ++r)
    ROLLED for (int s = 0; s < l->filt_w; s += taps, weights += run * VECTORS) {
      const int down = r * l->dilation_h, across = s * l->dilation_w;
      const long offset = ((long)down * l->input_w + across) * l->pitch;
      global const float *rows[ROWS];
      UNROLLED(i, ROWS) rows[i] = p->input + (w->start[i] + offset);
      if (!w->is_inside)
        UNROLLED(i, ROWS)
          if ((uint)(w->top[i] + down) >= l->input_h || (uint)(w->left[i] + across) >= l->input_w)
            rows[i] = l->zeros;
      if (p->scale)
        ROLLED for (long k = 0; k < run; ++k)
          ADD_PRODUCTS(sums, vectors, rows[i][k], weights[k * VECTORS + j] * p->scale[k]);
      else
        multiply_panel(sums, vectors, rows, weights, run, &ahead);
    }
  finish_registers(e, sums, ROWS, vectors, at, pixels, p->filters);
}

OUTLINE void whole_tile(const Layer *l, const Windows *w, const Panel *p, const Epilogue *e,
                        size_t address, size_t step, size_t at, int pixels) {
  convolve_tile(l, w, p, e, (Ahead){address, step}, at, pixels, VECTORS);
}

OUTLINE void half_tile(const Layer *l, const Windows *w, const Panel *p, const Epilogue *e,
                       size_t address, size_t step, size_t at, int pixels) {
  convolve_tile(l, w, p, e, (Ahead){address, step}, at, pixels, VECTORS / 2);
}

KERNEL void convolve(global const float *input, global const floats *packed,
                     global const float *zeros, global const float *bias,
                     global const float *input_scale, int input_c, int input_h, int input_w,
                     int filt_c, int filt_h, int filt_w, int stride_h, int stride_w, int dilation_h,
                     int dilation_w, int padding_h, int padding_w, int input_offset,
                     int input_pitch, int scale_input, int output_h, int output_w, int pixels,
                     int group_filters, int group_panels, int panels, int span,
                     EPILOGUE_PARAMETERS) {
  const Epilogue epilogue = EPILOGUE;
  const bool is_dense = input_pitch == filt_c && dilation_w == 1 && !scale_input;
  const Layer layer = {input_h,    input_w,    filt_c,      filt_h, filt_w,
                       dilation_h, dilation_w, input_pitch, is_dense ? filt_w : 1, zeros};
  const size_t batch = get_global_id(2), terms = (size_t)filt_c * filt_h * filt_w;
  const int first_panel = part_start(panels, get_global_id(0), get_global_size(0));
  const int end_panel = part_start(panels, get_global_id(0) + 1, get_global_size(0));
  const int first_group = first_panel / group_panels;
  const int all_tiles = (pixels + ROWS - 1) / ROWS;
  int tile = part_start(all_tiles, get_global_id(1), get_global_size(1));
  const int end_tile = part_start(all_tiles, get_global_id(1) + 1, get_global_size(1));
  const int lowest = input_h - 1 - (filt_h - 1) * dilation_h;
  const int rightmost = input_w - 1 - (filt_w - 1) * dilation_w;

  int x = tile * ROWS % output_w, y = tile * ROWS / output_w % output_h;
  long image = batch + tile * ROWS / output_w / output_h;
  ROLLED for (int spans = (end_tile - tile + span - 1) / span; spans > 0; --spans) {
    const int tiles = span == 1 ? 1 : (end_tile - tile) / spans;
    const int share = span == 1 ? 0 : share_of_panel(tiles);
    Windows windows[LONGEST_SPAN];
    ROLLED for (int t = 0; t < tiles; ++t) {
      Windows *const w = &windows[t];
      bool is_inside = true;
      ROLLED for (int i = 0; i < ROWS; ++i) {
        const int top = y * stride_h - padding_h, left = x * stride_w - padding_w;
        w->top[i] = top, w->left[i] = left;
        w->start[i] = ((image * input_h + top) * input_w + left) * input_pitch;
        is_inside &= (top | left | (lowest - top) | (rightmost - left)) >= 0;
        // The last pixel fills the last tile.
        if ((tile + t) * ROWS + i + 1 < pixels && ++x == output_w && (x = 0, ++y == output_h))
          y = 0, ++image;
      }
      w->is_inside = is_inside;
    }

    size_t group = first_group;
    int filter = (first_panel - first_group * group_panels) * COLUMNS;
    ROLLED for (int index = first_panel; index < end_panel; ++index) {
      const size_t channel = group * group_filters + filter;
      Panel panel;
      panel.input = input + input_offset + group * filt_c;
      panel.scale = scale_input ? input_scale + batch * input_c + group * filt_c : 0;
      panel.weights = packed + index * terms * VECTORS;
      panel.filters = lesser(group_filters - filter, COLUMNS);
      UNROLLED(j, VECTORS)
        panel.bias[j] = load_some(bias + channel + j * LANES, panel.filters - j * LANES);
      ROLLED for (int t = 0; t < tiles; ++t) {
        const int pixel = (tile + t) * ROWS, count = lesser(pixels - pixel, ROWS);
        const size_t at = (batch * pixels + pixel) * output_pitch + channel;
        const Ahead ahead = next_panel(panel.weights, terms, t, share);
        if (panel.filters > COLUMNS / 2)
          whole_tile(&layer, &windows[t], &panel, &epilogue, ahead.address, ahead.step, at, count);
        else
          half_tile(&layer, &windows[t], &panel, &epilogue, ahead.address, ahead.step, at, count);
      }
      if ((filter += COLUMNS) >= group_filters)
        filter = 0, ++group;
    }
    tile += tiles;
  }
}
