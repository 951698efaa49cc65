// The left operand of a pointwise convolution with channels first: a row for each pixel, and the
// channels as depth. Packets run along the rows, so an image must have whole packets of pixels.

#define ROW_PACKETS (TILE_ROWS / 8)

typedef struct {
  global const half *input;
  uint start, pixels, channels;
} Left;

INLINE Left find_planes(global const half *input, uint image_pitch, uint first, uint rows,
                        uint pixels, uint channels) {
  const uint row = min(first + 8 * own_packet(ROW_PACKETS), rows - 8);
  return (Left){input, row / pixels * image_pitch + row % pixels, pixels, channels};
}

INLINE void fetch_left(const Left *left, uint target, uint step) {
  UNROLLED for (int i = 0; i < LOADS(8 * STEP, ROW_PACKETS); ++i) {
    const uint channel = 8 * STEP * step + own_line(i, ROW_PACKETS);
    if (has_line(i, 8 * STEP, ROW_PACKETS))
      copy_packet(target + own_place(i, 8 * STEP, ROW_PACKETS),
                  element_at(left->input, left->start + channel * left->pixels, 2), channel < left->channels,
                  false);
  }
}
