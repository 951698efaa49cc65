//@ detail: interpolation is 0 for the nearest pixel and 1 for bilinear. Pixels' centres are at whole
//@   coordinates. A position that is not a number is outside the input.
#include "resampling.h"
//@ require: interpolation == 0 || interpolation == 1, "interpolation must be 0 or 1"

int sample_anywhere(Image image, float x, float y, int interpolation) {
  return interpolate(image, x > -1 ? fmin(x, image.width) : -1, y > -1 ? fmin(y, image.height) : -1,
                     interpolation);
}
