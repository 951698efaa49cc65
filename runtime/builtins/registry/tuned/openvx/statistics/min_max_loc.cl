// A work-item surveys each row. One then finds the image's extremes and each row's place in their
// lists, so that the rows can fill those in reading order.
//@ tuned: 1
//@ name: rows
//@ serves: khronos.openvx.min_max_loc.*
//@ suits: device.kind == "cpu" || device.kind == "gpu" || device.kind == "simulator"
//@ define: PIXEL = type(input)
//@ let: group = device.kind == "cpu" ? 1 : min(32, device.max_group_items)
//@ scratch: rows = 24 * height
//@ pass: survey(input, input_offset, input_pitch, width, height, rows)
//@   global(round_up(height, group)) local(group)
//@ pass: compare(rows, height, minimum, maximum, counts) global(1) local(1)
//@ pass: list(input, input_offset, input_pitch, height, rows, 0, minima, minima_capacity, left,
//@   top) global(round_up(height, group)) local(group) if(minima_capacity)
//@ pass: list(input, input_offset, input_pitch, height, rows, 1, maxima, maxima_capacity, left,
//@   top) global(round_up(height, group)) local(group) if(maxima_capacity)
#include "openvx/planes/plane.h"

/// A row has one for its least value, then one for its greatest.
typedef struct {
  int value, count, first_place;
} Extreme;

kernel void survey(PLANE(const PIXEL, input), int width, int height, global Extreme *rows) {
  const size_t y = get_global_id(0);
  if (y >= height)
    return;
  int low = INT_MAX, high = INT_MIN, lows = 0, highs = 0;
  for (int x = 0; x < width; ++x)
    low = lesser(low, ROW(input, y)[x]), high = greater(high, ROW(input, y)[x]);
  for (int x = 0; x < width; ++x)
    lows += ROW(input, y)[x] == low, highs += ROW(input, y)[x] == high;
  rows[2 * y] = (Extreme){low, lows, 0}, rows[2 * y + 1] = (Extreme){high, highs, 0};
}

kernel void compare(global Extreme *rows, int height, global PIXEL *minimum, global PIXEL *maximum,
                    global ulong *counts) {
  int low = INT_MAX, high = INT_MIN;
  for (long y = 0; y < height; ++y)
    low = lesser(low, rows[2 * y].value), high = greater(high, rows[2 * y + 1].value);
  *minimum = low, *maximum = high;
  for (int side = 0; side < 2; ++side) {
    int count = 0;
    for (long y = 0; y < height; ++y) {
      global Extreme *row = &rows[2 * y + side];
      row->first_place = count;
      count += row->count = row->value == (side ? high : low) ? row->count : 0;
    }
    counts[side] = count;
  }
}

kernel void list(PLANE(const PIXEL, input), int height, global const Extreme *rows, int side,
                 global uint *places, int capacity, uint left, uint top) {
  const size_t y = get_global_id(0);
  if (y >= height)
    return;
  const Extreme row = rows[2 * y + side];
  const int end = lesser(row.first_place + row.count, capacity);
  for (int x = 0, place = row.first_place; place < end; ++x)
    if (ROW(input, y)[x] == row.value)
      vstore2((uint2)(left + x, top + (uint)y), place++, places);
}
