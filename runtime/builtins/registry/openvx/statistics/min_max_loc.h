//@ summary: The least and the greatest pixel, how often each occurs, and where
//@ detail: counts gets the number of minima, then of maxima. minima and maxima get their places in
//@   reading order, as pairs (left + x, top + y), up to their capacities. With a capacity of 0 the
//@   buffer may be null.
#include "whole_image.h"
//@ require: min(minima_capacity, maxima_capacity, left, top) >= 0,
//@   "capacities, left and top must not be negative"
//@ length: minimum = 1, maximum = 1, counts = 2, minima = 2 * minima_capacity,
//@   maxima = 2 * maxima_capacity
//@ usual: minima_capacity = 40, maxima_capacity = 3 * (height % 2), left = 2, top = 5
//@ data: input = random(3, 90)

uint locate(PLANE(const PIXEL, input), int width, int height, int value, global uint *places,
            uint capacity, uint2 origin) {
  uint count = 0;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      if (ROW(input, y)[x] == value && count++ < capacity)
        vstore2(origin + (uint2)(x, y), count - 1, places);
  return count;
}

kernel void NAME(PLANE(const PIXEL, input), int width, int height, global PIXEL *minimum,
                 global PIXEL *maximum, global ulong *counts, global uint *minima,
                 int minima_capacity, global uint *maxima, int maxima_capacity, int left, int top) {
  int low = INT_MAX, high = INT_MIN;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      low = lesser(low, ROW(input, y)[x]), high = greater(high, ROW(input, y)[x]);
  *minimum = low, *maximum = high;
  counts[0] = locate(input, input_offset, input_pitch, width, height, low, minima, minima_capacity,
                     (uint2)(left, top));
  counts[1] = locate(input, input_offset, input_pitch, width, height, high, maxima,
                     maxima_capacity, (uint2)(left, top));
}
