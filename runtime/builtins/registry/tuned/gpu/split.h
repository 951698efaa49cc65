// A product with too few tiles to fill the device is cut along its depth into `parts` of `span`.
// A second pass adds them in order, so the result is the same each time.
//@ let: tiles_across = ceil_div(columns, TILE_COLUMNS), tiles_down = ceil_div(rows, TILE_ROWS)
//@ let: room = 3 * device.compute_units / (batch * tiles_across * tiles_down)
//@ let: wanted_parts = may_split ? max(1, min(room, depth / shortest_span)) : 1
//@ let: span = round_up(ceil_div(depth, wanted_parts), TILE_DEPTH), parts = ceil_div(depth, span)

INLINE float sum_of_parts(global const float *partial, int at, int count, int parts) {
  float sum = 0;
#pragma unroll 8
  for (int part = 0; part < parts; ++part)
    sum += partial[part * count + at];
  return sum;
}
