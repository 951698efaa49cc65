// The functions of two pixels, before the result is narrowed. Each entry names one as `formula`.
enum { ADD, SUBTRACT, MULTIPLY, ABSDIFF, AND, OR, XOR, WEIGHTED_AVERAGE, MAGNITUDE, PHASE };

/// Exact, as a float is an integer of 24 bits over a power of two. Past 16 bits, the result keeps
/// only its low bits and the fact that it is too large.
INLINE int scaled(int product, float scale, int round_to_even) {
  const int shift = lesser(150 - (as_int(scale) >> 23 & 0xff), 62);
  const uint mantissa = (as_uint(scale) & 0x7fffff) | 0x800000;
  const ulong exact = (ulong)(uint)(product < 0 ? -product : product) * mantissa;
  const ulong bias = round_to_even ? (1UL << (shift - 1)) - 1 + (exact >> shift & 1) : 0;
  const ulong whole = (exact + bias) >> shift;
  const int size = (int)(whole & 0xffff) | (whole > 0xffff ? 0x10000 : 0);
  return product < 0 ? -size : size;
}

/// The square root is only an estimate, which the comparisons make exact.
INLINE int magnitude(int x, int y) {
  const uint sum = (uint)(x * x) + (uint)(y * y);
  const int square = sum < 1U << 30 ? sum : 1U << 30, root = sqrt((float)square) + 0.5f;
  return root + (square > root * root + root) - (root > 0 && square <= root * root - root);
}

INLINE int phase(int x, int y) {
  return x == 0 && y == 0 ? 0 : (int)(atan2((float)y, (float)x) * (128 / M_PI_F) + 256.5f) & 255;
}

INLINE int combine(int formula, int a, int b, float scale, int round_to_even) {
  switch (formula) {
  case ADD: return a + b;
  case SUBTRACT: return a - b;
  case MULTIPLY: return scaled(a * b, scale, round_to_even);
  case ABSDIFF: return greater(a, b) - lesser(a, b);
  case AND: return a & b;
  case OR: return a | b;
  case XOR: return a ^ b;
  case WEIGHTED_AVERAGE: return (1 - scale) * b + scale * a;
  case MAGNITUDE: return magnitude(a, b);
  default: return phase(a, b);
  }
}
