// Values between pixels, whose centres are at whole coordinates.
enum { NEAREST, BILINEAR, AREA };

/// The floor of a number above -2^31.
INLINE int whole_part(float value) { return (int)value - (value < (int)value); }

INLINE float blend(float from, float to, float share) { return from + (to - from) * share; }

INLINE int interpolate(Image image, float x, float y, int interpolation) {
  if (interpolation == NEAREST)
    return pixel(image, whole_part(x + 0.5f), whole_part(y + 0.5f));
  const int left = whole_part(x), top = whole_part(y);
  const float above = blend(pixel(image, left, top), pixel(image, left + 1, top), x - left);
  const float below = blend(pixel(image, left, top + 1), pixel(image, left + 1, top + 1), x - left);
  return nearest_byte(blend(above, below, y - top));
}

/// Where a pixel's centre is in the input, when the outer edges of the two images meet.
INLINE float scaled_position(int index, int input_size, int output_size) {
  return (index + 0.5f) * ((float)input_size / output_size) - 0.5f;
}
