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
//@ when: max(pixels, terms, panels * VECTORS * LANES) < 1 << 30
// Work-items divide the larger operand between them, and each reads all of the other.
//@ let: items = max(1, min(wanted_items, tiles * packed_bytes / 65536) / batches),
//@   by_pixels = packed_bytes <= 131072 || input_pixels * input_c > filt_k * terms,
//@   first_parts = min(items, by_pixels ? tiles : panels),
//@   second_parts = min(items / first_parts, by_pixels ? panels : tiles),
//@   panel_parts = by_pixels ? second_parts : first_parts,
//@   tile_parts = by_pixels ? first_parts : second_parts
// `span` tiles use a panel in turn. If all panels fit the cache, the output is written in order.
//@ let: span = packed_bytes <= 131072 ? 1 : min(max(8192 / input_c, 36), 48)
//@ keep: packed = packed_bytes
//@ prepare: pack(weights, packed, group_filters, group_panels, filt_c, filt_h * filt_w)
//@   global(panels) local(1)
// Scaling slows the product by a third. With many pixels, each image gets scaled weights instead.
//@ let: scales_weights = scale_input && pixels >= max(512, group_filters)
//@ scratch: scaled = scales_weights * batches * packed_bytes
//@ pass: scale(call, packed, input_scale, scaled, group_panels) global(panels, batches) local(1, 1)
//@   if(scales_weights)
//@ pass: convolve(call, input, scaled, bias, input_scale, residual, output, span, 1)
//@   global(panel_parts, tile_parts, batches) local(1, 1, 1) if(scales_weights)
//@ pass: convolve(call, input, packed, bias, input_scale, residual, output, span, 0)
//@   global(panel_parts, tile_parts, batches) local(1, 1, 1) if(!scales_weights)
//@ sample 12: input_c = 9, input_h = 1, input_w = 13, filt_k = pick(24, 64), filt_h = 1,
//@   filt_w = 1, padding_h = 0, padding_w = 0, activation = repeat < 4 ? 0 : repeat < 8 ? 1 : 3,
//@   residual_mode = repeat % 4
//@ sample: input_c = 3, input_h = 9, input_w = 40, filt_k = 16, filt_w = 5, stride_w = 2
//@ sample 2: input_n = 2, input_c = 6, groups = 2, input_h = 3, input_w = 3 + 170 * repeat,
//@   filt_k = 38, scale_input = 1, activation = 8
//@ sample: input_c = 130, input_h = 1, input_w = 7, filt_k = 270, filt_h = 1, filt_w = 1,
//@   padding_h = 0, padding_w = 0

#define LONGEST_SPAN 48

/// A panel is [tap][channel][filter], with zeros after a group's last filter.
KERNEL void pack(global const float *weights, global float *packed, int group_filters,
                 int group_panels, int filt_c, int taps) {
  const size_t panel = get_global_id(0), terms = (size_t)taps * filt_c;
  const int first = panel % group_panels * COLUMNS, filters = group_filters - first;
  weights += (panel / group_panels * group_filters + first) * terms;
  packed += panel * terms * COLUMNS;
  ROLLED for (size_t c = 0; c < filt_c; ++c)
    ROLLED for (size_t tap = 0; tap < taps; ++tap)
      ROLLED for (int f = 0; f < COLUMNS; ++f)
        packed[(tap * filt_c + c) * COLUMNS + f] =
            f < filters ? weights[f * terms + c * taps + tap] : 0;
}

KERNEL void scale(global const Call *call, global const floats *packed,
                  global const float *input_scale, global floats *scaled, int group_panels) {
  const size_t panel = get_global_id(0), image = get_global_id(1), channels = call->filt_c;
  const size_t taps = (size_t)call->filt_h * call->filt_w, size = taps * channels * VECTORS;
  input_scale += image * call->input_c + panel / group_panels * channels;
  packed += panel * size;
  scaled += (image * get_global_size(0) + panel) * size;
  ROLLED for (size_t tap = 0; tap < taps; ++tap)
    ROLLED for (size_t c = 0; c < channels; ++c)
      UNROLLED(j, VECTORS) *scaled++ = *packed++ * input_scale[c];
}

typedef struct {
  int input_h, input_w, output_h, output_w, channels, filt_h, filt_w, stride_h, stride_w;
  int dilation_h, dilation_w, padding_h, padding_w;
  int lowest, rightmost; ///< The last corner of a window that has no padding.
  long pitch, terms;
  bool has_runs; ///< Whether each row of a window is one run of memory, to be taken as it is.
  global const float *zeros;
} Layer;

typedef struct {
  long image;
  int y, x;
} Pixel;

/// The input's windows for the pixels of a tile.
typedef struct {
  long start[ROWS];
  bool is_inside; ///< Whether none of them has padding. If so, top and left may be unset.
  int top[ROWS], left[ROWS];
  int pixels;
  size_t at; ///< Of the first pixel's output.
} Tile;

/// Finds the windows of the tile that starts at `next`, and moves that on.
INLINE void find_windows(const Layer *l, Pixel *next, Tile *t) {
  t->is_inside = true;
  ROLLED for (int i = 0; i < ROWS; ++i) {
    const int top = next->y * l->stride_h - l->padding_h;
    const int left = next->x * l->stride_w - l->padding_w;
    const long start = ((next->image * l->input_h + top) * l->input_w + left) * l->pitch;
    t->is_inside &= (top | left | (l->lowest - top) | (l->rightmost - left)) >= 0;
    if (i == 0 && t->is_inside && next->x + ROWS < l->output_w &&
        left + (ROWS - 1) * l->stride_w <= l->rightmost) {
      UNROLLED(n, ROWS) t->start[n] = start + n * l->stride_w * l->pitch;
      next->x += ROWS;
      return;
    }
    t->start[i] = start, t->top[i] = top, t->left[i] = left;
    // The last pixel fills the last tile.
    if ((i + 1 < t->pixels || t->pixels == ROWS) && ++next->x == l->output_w) {
      next->x = 0;
      if (++next->y == l->output_h)
        next->y = 0, ++next->image;
    }
  }
}

/// Some panels of one group. The pointers are to that group's channels and to the first filter.
typedef struct {
  global const float *input, *scale, *bias;
  global const floats *weights;
  int channel, filters;
} Panels;

/// The usual case, with the least work around the product: no padding, scale or part of a vector.
INLINE void plain_panel(const Layer *l, const Tile *t, const Panels *p, const Epilogue *e,
                        Ahead *ahead, long filter, int vectors) {
  floats sums[ROWS][VECTORS];
  EACH_SUM(ROWS, vectors) sums[i][j] = load(p->bias + filter + j * LANES);
  global const floats *weights = p->weights + (ulong)filter / LANES * l->terms;
  global const float *input = p->input;
  const long run = (long)l->filt_w * l->channels;
  for (int r = l->filt_h;; input += (long)l->dilation_h * l->input_w * l->pitch) {
    global const float *rows[ROWS];
    UNROLLED(i, ROWS) rows[i] = input + t->start[i];
    multiply_panel(sums, vectors, rows, weights, run, ahead);
    weights += run * VECTORS;
    if (--r == 0)
      break;
  }
  finish_registers(e, sums, ROWS, vectors, t->at + p->channel + filter, t->pixels, vectors * LANES);
}

INLINE void any_panel(const Layer *l, const Tile *t, const Panels *p, const Epilogue *e,
                      Ahead *ahead, long filter, int vectors) {
  const int filters = lesser(p->filters - filter, COLUMNS);
  floats sums[ROWS][VECTORS];
  UNROLLED_BELOW(j, vectors, VECTORS) {
    const floats bias = load_some(p->bias + filter + j * LANES, filters - j * LANES);
    UNROLLED(i, ROWS) sums[i][j] = bias;
  }
  global const floats *weights = p->weights + (ulong)filter / LANES * l->terms;
  ROLLED for (int r = 0; r < l->filt_h; ++r)
    ROLLED for (int s = 0; s < l->filt_w; ++s, weights += (long)l->channels * VECTORS) {
      const int down = r * l->dilation_h, across = s * l->dilation_w;
      const long offset = ((long)down * l->input_w + across) * l->pitch;
      global const float *rows[ROWS];
      UNROLLED(i, ROWS) rows[i] = p->input + (t->start[i] + offset);
      if (!t->is_inside)
        UNROLLED(i, ROWS)
          if ((uint)(t->top[i] + down) >= l->input_h || (uint)(t->left[i] + across) >= l->input_w)
            rows[i] = l->zeros;
      if (p->scale)
        _Pragma("unroll 2") for (long k = 0; k < l->channels; ++k)
          ADD_PRODUCTS(sums, vectors, rows[i][k], weights[k * VECTORS + j] * p->scale[k]);
      else
        multiply_panel(sums, vectors, rows, weights, l->channels, ahead);
    }
  finish_registers(e, sums, ROWS, vectors, t->at + p->channel + filter, t->pixels, filters);
}

OUTLINE void any_panels(const Layer *l, const Tile *t, const Panels *p, const Epilogue *e,
                        size_t address, size_t step, long filter) {
  Ahead ahead = {address, step};
  ROLLED for (; filter + COLUMNS / 2 < p->filters; filter += COLUMNS)
    any_panel(l, t, p, e, &ahead, filter, VECTORS);
  if (filter < p->filters)
    any_panel(l, t, p, e, &ahead, filter, VECTORS / 2);
}

OUTLINE void plain_panels(const Layer *l, const Tile *t, const Panels *p, const Epilogue *e,
                          size_t address, size_t step) {
  Ahead ahead = {address, step};
  long filter = 0;
  ROLLED for (; filter + COLUMNS <= p->filters; filter += COLUMNS)
    plain_panel(l, t, p, e, &ahead, filter, VECTORS);
  if (filter + COLUMNS / 2 == p->filters)
    plain_panel(l, t, p, e, &ahead, filter, VECTORS / 2);
  else if (filter < p->filters)
    any_panels(l, t, p, e, address, step, filter);
}

KERNEL void convolve(global const Call *call, global const float *input,
                     global const floats *packed, global const float *bias,
                     global const float *input_scale, global const float *residual,
                     global float *output, int span, int is_scaled) {
  Call c = *call;
  const int pixels = (c.scale_input ? 1 : c.input_n) * c.output_h * c.output_w;
  const int group_filters = c.filt_k / c.groups;
  const int group_panels = (group_filters + COLUMNS - 1) / COLUMNS;
  const bool scales = c.scale_input && !is_scaled;
  // Where each output is made from the input at its place, the pixels are as good as one line.
  if ((c.filt_h | c.filt_w | c.stride_h | c.stride_w) == 1 && c.output_h == c.input_h &&
      c.output_w == c.input_w)
    c.input_h = c.output_h = 1, c.input_w = c.output_w = pixels;
  const Epilogue e = epilogue_of(&c, residual, output);
  const Layer l = {c.input_h, c.input_w, c.output_h, c.output_w, c.filt_c, c.filt_h, c.filt_w,
                   c.stride_h, c.stride_w, c.dilation_h, c.dilation_w, c.padding_h, c.padding_w,
                   .lowest = c.input_h - 1 - (c.filt_h - 1) * c.dilation_h,
                   .rightmost = c.input_w - 1 - (c.filt_w - 1) * c.dilation_w,
                   .pitch = c.input_pitch,
                   .terms = (long)c.filt_c * c.filt_h * c.filt_w,
                   .has_runs = !scales &&
                               (c.filt_w == 1 || (c.input_pitch == c.filt_c && c.dilation_w == 1)),
                   .zeros = zeros_of(call)};
  const Part my_panels = my_part(c.groups * group_panels, 0);
  const Part my_tiles = my_part((pixels + ROWS - 1) / ROWS, 1);
  const size_t batch = get_global_id(2);
  if (is_scaled)
    packed += batch * c.groups * group_panels * l.terms * VECTORS;
  const int first_group = my_panels.first / group_panels;
  int pixel = my_tiles.first * ROWS, left = my_tiles.end - my_tiles.first;
  const int line = pixel / c.output_w;
  Pixel next = {batch + line / c.output_h, line % c.output_h, pixel % c.output_w};

  ROLLED for (int spans = (left + span - 1) / span; spans > 0; --spans) {
    const int count = span == 1 ? 1 : left / spans, share = share_of_panel(count);
    left -= count;
    Tile tiles[LONGEST_SPAN];
    ROLLED for (int t = 0; t < count; ++t, pixel += ROWS) {
      tiles[t].pixels = lesser(pixels - pixel, ROWS);
      tiles[t].at = (batch * pixels + pixel) * e.pitch;
      find_windows(&l, &next, &tiles[t]);
    }

    ROLLED for (int panel = my_panels.first, group = first_group; panel < my_panels.end;) {
      const int group_end = (group + 1) * group_panels;
      const int taken = span == 1 ? lesser(my_panels.end, group_end) - panel : 1;
      const int filter = (panel - group * group_panels) * COLUMNS;
      const int channel = group * group_filters + filter;
      const Panels p = {input + c.input_offset + group * c.filt_c,
                        scales ? input_scale + batch * c.input_c + group * c.filt_c : 0,
                        bias + channel,
                        packed + panel * l.terms * VECTORS,
                        channel,
                        lesser(group_filters - filter, taken * COLUMNS)};
      ROLLED for (int t = 0; t < count; ++t) {
        const Ahead next_pixels = {(size_t)(p.input + tiles[t].start[ROWS - 1] + l.pitch) + 1024,
                                   taken > 2 ? 32 : taken > 1 ? 48 : 64};
        const Ahead ahead = span == 1 ? next_pixels : next_panel(p.weights, l.terms, t, share);
        if (l.has_runs && tiles[t].is_inside)
          plain_panels(&l, &tiles[t], &p, &e, ahead.address, ahead.step);
        else
          any_panels(&l, &tiles[t], &p, &e, ahead.address, ahead.step, 0);
      }
      panel += taken;
      group += panel == group_end;
    }
  }
}
