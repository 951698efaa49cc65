#include "whole_image.h"
#define COUNTS private
#include "formulas.h"

void count_levels(PLANE(const uchar, input), int width, int height, uint *counts) {
  for (int level = 0; level < 256; ++level)
    counts[level] = 0;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      ++counts[ROW(input, y)[x]];
}
