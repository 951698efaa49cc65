//@ detail: interpolation is 0 for the nearest pixel and 1 for bilinear. Pixels' centres are at
//@   whole coordinates, and the input's first is at (left, top). A position that is not a number is
//@   outside the input.
#include "resampling.h"
//@ require: interpolation == 0 || interpolation == 1, "interpolation must be 0 or 1"
//@ usual: left = random(-3, 0), top = random(-3, 0)

/// `position` gives this work-item's place in the input, from the floats `map`.
#define WARP_KERNEL(name, map, position)                                                        \
  kernel void name(PLANE(const uchar, input), int input_width, int input_height, int left,      \
                   int top, PLANE(uchar, output), global const float *map, int interpolation,   \
                   int border) {                                                                \
    HERE(output) = sample_anywhere(IMAGE(input, input_width, input_height, border),             \
                                   position(map) - (float2)(left, top), interpolation);         \
  }

int sample_anywhere(Image image, float2 at, int interpolation) {
  return interpolate(image, at.x > -1 ? fmin(at.x, image.width) : -1,
                     at.y > -1 ? fmin(at.y, image.height) : -1, interpolation);
}
