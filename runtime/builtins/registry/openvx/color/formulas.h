enum { RGB, RGBX, NV12, NV21, UYVY, YUYV, IYUV, YUV4 };

#define PLANES PLANE(const uchar, plane0), PLANE(const uchar, plane1), PLANE(const uchar, plane2)
#define FRAME(format, bt601, restricted)                                                  \
  (Frame){ROW(plane0, 0), ROW(plane1, 0), ROW(plane2, 0), plane0_pitch, plane1_pitch, \
          plane2_pitch,   format,         bt601,          restricted}

typedef struct {
  global const uchar *first, *second, *third;
  int first_pitch, second_pitch, third_pitch, format, bt601, restricted;
} Frame;

/// Red, green and blue, or Y, U and V.
typedef struct {
  int a, b, c;
} Color;

INLINE Color stored_color(Frame frame, size_t x, size_t y) {
  const size_t chroma_row = frame.format == YUV4 ? y : y / 2, pair = x / 2;
  global const uchar *first = frame.first + y * frame.first_pitch;
  global const uchar *second = frame.second + chroma_row * frame.second_pitch;
  global const uchar *third = frame.third + chroma_row * frame.third_pitch;
  switch (frame.format) {
  case RGB: return (Color){first[3 * x], first[3 * x + 1], first[3 * x + 2]};
  case RGBX: return (Color){first[4 * x], first[4 * x + 1], first[4 * x + 2]};
  case NV12: return (Color){first[x], second[2 * pair], second[2 * pair + 1]};
  case NV21: return (Color){first[x], second[2 * pair + 1], second[2 * pair]};
  case UYVY: return (Color){first[2 * x + 1], first[4 * pair], first[4 * pair + 2]};
  case YUYV: return (Color){first[2 * x], first[4 * pair + 1], first[4 * pair + 3]};
  case IYUV: return (Color){first[x], second[pair], third[pair]};
  default: return (Color){first[x], second[x], third[x]};
  }
}

// The shares of red and blue in Y, and the parts of 0 to 255 that Y and chroma span.
#define RED_SHARE (bt601 ? 0.299f : 0.2126f)
#define BLUE_SHARE (bt601 ? 0.114f : 0.0722f)
#define GREEN_SHARE (1 - RED_SHARE - BLUE_SHARE)
#define BLACK (restricted ? 16 : 0)
#define LUMA_SPAN (restricted ? 219.0f / 255 : 1)
#define CHROMA_SPAN (restricted ? 224.0f / 255 : 1)

INLINE Color yuv_to_rgb(Color yuv, int bt601, int restricted) {
  const float y = (yuv.a - BLACK) * (1 / LUMA_SPAN);
  const float blue = (yuv.b - 128) * (2 * (1 - BLUE_SHARE) / CHROMA_SPAN);
  const float red = (yuv.c - 128) * (2 * (1 - RED_SHARE) / CHROMA_SPAN);
  const float green = red * (-RED_SHARE / GREEN_SHARE) - blue * (BLUE_SHARE / GREEN_SHARE);
  return (Color){nearest_byte(y + red), nearest_byte(y + green), nearest_byte(y + blue)};
}

INLINE Color rgb_to_yuv(Color rgb, int bt601, int restricted) {
  const float y = RED_SHARE * rgb.a + GREEN_SHARE * rgb.b + BLUE_SHARE * rgb.c;
  return (Color){nearest_byte(BLACK + y * LUMA_SPAN),
                 nearest_byte(128 + (rgb.c - y) * (CHROMA_SPAN / (2 * (1 - BLUE_SHARE)))),
                 nearest_byte(128 + (rgb.a - y) * (CHROMA_SPAN / (2 * (1 - RED_SHARE))))};
}

INLINE Color rgb_at(Frame frame, int x, int y) {
  const Color color = stored_color(frame, x, y);
  return frame.format <= RGBX ? color : yuv_to_rgb(color, frame.bt601, frame.restricted);
}
