// The left operand of a convolution with channels last: a row for each output pixel, and the terms
// of its window, by line, column and channel, as depth. If IS_GATHERED, channels do not come in
// aligned packets, and are read one by one.

// A window's corner, or a term's distance from it. Above and to the left of the input, corners wrap
// around. `scale` counts in the input's factors as `at` does in the input.
typedef struct {
  uint at, y, x, scale;
} Position;

#define NOWHERE (1u << 30) // A line so far down that it is padding.

typedef struct {
  global const ELEMENT *input, *scales;
  uint height, width, pitch, filt_h, dilation_h, dilation_w;
  Divisor channels, filt_w;
  Position corners[LOADS(TILE_ROWS, STEP)];
} Left;

INLINE Left find_windows(global const ELEMENT *input, global const ELEMENT *scales, uint scale_pitch,
                      uint first, WINDOW_PARAMETERS) {
  Left left = {input,  scales,     input_h,    input_w,         input_pitch,
               filt_h, dilation_h, dilation_w, divisor(filt_c), divisor(filt_w)};
  const Divisor width = divisor(output_w), height = divisor(output_h);
  UNROLLED for (int i = 0; i < LOADS(TILE_ROWS, STEP); ++i) {
    const uint row = first + own_line(i, STEP);
    const uint2 line = divide(row, width), image = divide(line.x, height);
    const uint y = image.y * stride_h - padding_h, x = line.y * stride_w - padding_w;
    left.corners[i] = (Position){((image.x * input_h + y) * input_w + x) * input_pitch,
                                 row < rows ? y : NOWHERE, x, image.x * scale_pitch};
  }
  return left;
}

INLINE Position find_term(const Left *left, uint term) {
  const uint2 tap = divide(term, left->channels), line = divide(tap.x, left->filt_w);
  const uint y = line.x * left->dilation_h, x = line.y * left->dilation_w;
  return (Position){(y * left->width + x) * left->pitch + tap.y,
                    line.x < left->filt_h ? y : NOWHERE, x, tap.y};
}

INLINE bool is_inside(const Left *left, Position corner, Position term) {
  return (corner.y + term.y < left->height) & (corner.x + term.x < left->width);
}

INLINE void fetch_left(const Left *left, uint target, uint step) {
  Position terms[PACK];
  UNROLLED for (int e = 0; e < (IS_GATHERED ? PACK : 1); ++e)
    terms[e] = find_term(left, (step * STEP + own_packet(STEP)) * PACK + e);
  UNROLLED for (int is_scale = 0; is_scale <= HAS_SCALE; ++is_scale) {
    global const ELEMENT *source = is_scale ? left->scales : left->input;
    uint bits[LOADS(TILE_ROWS, STEP)][PACK];
    UNROLLED for (int i = 0; i < LOADS(TILE_ROWS, STEP); ++i)
      UNROLLED for (int e = 0; e < (IS_GATHERED ? PACK : 1); ++e) {
        const Position corner = left->corners[i], term = terms[e];
        const uint at = is_scale ? corner.scale + term.scale : corner.at + term.at;
        if (IS_GATHERED)
          bits[i][e] = is_inside(left, corner, term) ? bits_at(source, at) : 0;
        else if (has_line(i, TILE_ROWS, STEP))
          copy_packet(target + is_scale * LEFT_BYTES + own_place(i, TILE_ROWS, STEP), element_at(source, at, 16 / PACK),
                      is_inside(left, corner, term), is_scale || CACHE_LEFT);
      }
    UNROLLED for (int i = 0; i < LOADS(TILE_ROWS, STEP); ++i)
      if (IS_GATHERED && has_line(i, TILE_ROWS, STEP))
        write_packet(target + is_scale * LEFT_BYTES + own_place(i, TILE_ROWS, STEP),
                     join_bits(bits[i]));
  }
}
