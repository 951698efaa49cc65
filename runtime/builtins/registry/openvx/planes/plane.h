// A plane is a buffer, the offset of its first pixel, and the pitch from a row to the next. Both
// count the buffer's elements.
#define PLANE(type, name) global type *name, int name##_offset, int name##_pitch
#define ROW(name, y) (name + name##_offset + (size_t)(y) * name##_pitch)
#define HERE(name) ROW(name, get_global_id(1))[get_global_id(0)]

// A fused multiply-add would change some results by one level.
#pragma OPENCL FP_CONTRACT OFF

// Tuned kernels share the formulas. These avoid the OpenCL library, whose calls keep some drivers
// from vectorising a loop.
#define INLINE static inline __attribute__((always_inline))
INLINE int lesser(int a, int b) { return a < b ? a : b; }
INLINE int greater(int a, int b) { return a > b ? a : b; }
INLINE int between(int value, int low, int high) { return lesser(greater(value, low), high); }
INLINE int nearest_byte(float value) { return between((int)(value + 0.5f), 0, 255); }

// An int as an integer of 8 or 16 bits, saturated or wrapped.
#define LOWEST(type) ((type)-1 < 0 ? -(1 << (8 * (int)sizeof(type) - 1)) : 0)
#define HIGHEST(type) (LOWEST(type) + (1 << 8 * (int)sizeof(type)) - 1)
#define NARROW(type, value, saturate) \
  (type)between(value, saturate ? LOWEST(type) : INT_MIN, saturate ? HIGHEST(type) : INT_MAX)

typedef struct {
  global const uchar *start;
  int pitch, width, height;
  int border; ///< The value of pixels outside the image, or -1 if they repeat its edge.
} Image;
#define IMAGE(name, width, height, border) \
  (Image){ROW(name, 0), name##_pitch, width, height, border}

INLINE int pixel(Image image, int x, int y) {
  const int column = between(x, 0, image.width - 1), row = between(y, 0, image.height - 1);
  const int value = image.start[(size_t)row * image.pitch + column];
  return image.border < 0 || (column == x && row == y) ? value : image.border;
}
