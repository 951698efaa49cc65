// What follows a convolution's sums: the residual, the activation and the store.
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.f32
#include "functions.h"

#define MOST_ROWS 7

typedef struct {
  global float *output;
  global const float *residual;
  size_t pitch;
  int residual_mode, activation;
  float a, b;
  bool is_clamp; ///< Whether all there is to do is to add any residual, and clamp to low and high.
  float low, high;
} Epilogue;

#define EPILOGUE_PARAMETERS                                                                        \
  global const float *residual, global float *output, int output_offset, int output_pitch,         \
      int residual_mode, int activation, float activation_a, float activation_b

#define EPILOGUE                                                                                   \
  {output + output_offset,                                                                         \
   residual_mode ? residual + output_offset : output,                                              \
   output_pitch,                                                                                   \
   residual_mode,                                                                                  \
   activation,                                                                                     \
   activation_a,                                                                                   \
   activation_b,                                                                                   \
   activation == 0 ? residual_mode != 3                                                            \
                   : (activation == 1 || activation == 3) && residual_mode < 2,                    \
   activation == 0 ? -INFINITY : activation == 1 ? 0 : activation_a,                               \
   activation == 3 ? activation_b : INFINITY}

INLINE void activate_all(floats values[][VECTORS], int rows, int activation, float a, float b) {
#define CASE(number, FORMULA)                                                                      \
  case number:                                                                                     \
    ROLLED for (int i = 0; i < rows; ++i) UNROLLED(j, VECTORS) {                         \
      const floats v = values[i][j];                                                          \
      values[i][j] = FORMULA;                                                                 \
    }                                                                                              \
    break
  switch (activation) {
    CASE(1, at_least(v, 0));
    CASE(2, v < 0 ? a * v : v);
    CASE(3, clamped(v, a, b));
    CASE(4, times_sigmoid(1, v));
    CASE(5, clamped(a * v + b, 0, 1));
    CASE(6, v * clamped(v * (1.0f / 6) + 0.5f, 0, 1));
    CASE(7, times_sigmoid(v, v));
    CASE(8, gelu(v));
    CASE(9, times_sigmoid(v, v * (1.59576912f + 1.59576912f * 0.044715f * v * v)));
    CASE(10, hyperbolic_tangent(v));
  }
#undef CASE
}

/// Finishes and stores `channels` of `pixels` neighbours, the first of which is at `at`.
OUTLINE void finish(const Epilogue *e, floats sums[][VECTORS], size_t at, int pixels,
                    int channels) {
  const int mode = e->residual_mode;
  const size_t pitch = e->pitch;
  global const float *const residual = e->residual + at;
  global float *const output = e->output + at;
#define EACH_VECTOR ROLLED for (int i = 0; i < pixels; ++i) UNROLLED(j, VECTORS)
#define OTHER load_some(residual + i * pitch + j * LANES, channels - j * LANES)
  if (mode == 1)
    EACH_VECTOR sums[i][j] += OTHER;
  activate_all(sums, pixels, e->activation, e->a, e->b);
  if (mode > 1)
    EACH_VECTOR {
      const floats other = OTHER;
      sums[i][j] = mode == 2 ? sums[i][j] + other : sums[i][j] * other;
    }
  if (channels == VECTORS * LANES)
    EACH_VECTOR store(sums[i][j], output + i * pitch + j * LANES);
  else
    EACH_VECTOR store_some(sums[i][j], output + i * pitch + j * LANES, channels - j * LANES);
#undef EACH_VECTOR
#undef OTHER
}

/// As finish(), for sums in registers, of the constant size `rows` by `vectors`.
INLINE void finish_registers(const Epilogue *e, floats sums[][VECTORS], int rows, int vectors,
                             size_t at, int pixels, int channels) {
  // The next pixels come next, and lie too far apart for the processor to foresee that.
  UNROLLED_BELOW(i, rows, MOST_ROWS)
    PREFETCH(e->output + at + (rows + i) * e->pitch);
  if (!e->is_clamp || pixels != rows || channels != vectors * LANES) {
    floats spilled[MOST_ROWS][VECTORS];
    UNROLLED_BELOW(i, rows, MOST_ROWS) UNROLLED(j, VECTORS)
      spilled[i][j] = j < vectors ? sums[i][j] : 0;
    finish(e, spilled, at, pixels, channels);
    return;
  }
  const size_t pitch = e->pitch;
  global float *const output = e->output + at;
  if (e->residual_mode)
    UNROLLED_BELOW(i, rows, MOST_ROWS) UNROLLED_BELOW(j, vectors, VECTORS)
      sums[i][j] += load(e->residual + at + i * pitch + j * LANES);
  const float low = e->low, high = e->high;
  UNROLLED_BELOW(i, rows, MOST_ROWS) UNROLLED_BELOW(j, vectors, VECTORS)
    store(clamped(sums[i][j], low, high), output + i * pitch + j * LANES);
}
