// What follows a convolution's sums: the residual, the activation and the store.
#include "call.h"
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

INLINE Epilogue epilogue_of(const Call *c, global const float *residual, global float *output) {
  const int mode = c->residual_mode, activation = c->activation;
  return (Epilogue){
      output + c->output_offset,
      (mode ? residual : output) + c->output_offset,
      c->output_pitch,
      mode,
      activation,
      c->activation_a,
      c->activation_b,
      .is_clamp = activation == 0 ? mode != 3 : (activation == 1 || activation == 3) && mode < 2,
      .low = activation == 0 ? -INFINITY : activation == 1 ? 0 : c->activation_a,
      .high = activation == 3 ? c->activation_b : INFINITY};
}

/// Finishes and stores `channels` of `pixels` neighbours, the first of which is at `at`.
OUTLINE void finish(const Epilogue *e, floats sums[][VECTORS], size_t at, int pixels,
                    int channels) {
  const int mode = e->residual_mode;
  const size_t pitch = e->pitch;
  const float a = e->a, b = e->b;
  global const float *const residual = e->residual + at;
  global float *const output = e->output + at;
  const bool ends_with_activation = mode < 2 && channels == VECTORS * LANES;
#define EACH_VECTOR ROLLED for (int i = 0; i < pixels; ++i) UNROLLED(j, VECTORS)
#define OTHER load_some(residual + i * pitch + j * LANES, channels - j * LANES)
#define CASE(number, FORMULA)                                                                      \
  case number:                                                                                     \
    EACH_VECTOR {                                                                                  \
      const floats v = sums[i][j], result = FORMULA;                                               \
      if (ends_with_activation)                                                                    \
        store(result, output + i * pitch + j * LANES);                                             \
      else                                                                                         \
        sums[i][j] = result;                                                                       \
    }                                                                                              \
    break
  if (mode == 1)
    EACH_VECTOR sums[i][j] += OTHER;
  switch (e->activation) {
    CASE(0, v);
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
  if (!ends_with_activation)
    EACH_VECTOR {
      const floats v = sums[i][j], other = mode > 1 ? OTHER : 0;
      store_some(mode == 2 ? v + other : mode == 3 ? v * other : v, output + i * pitch + j * LANES,
                 channels - j * LANES);
    }
#undef EACH_VECTOR
#undef OTHER
#undef CASE
}

/// As finish(), for sums in registers, of the constant size `rows` by `vectors`.
INLINE void finish_registers(const Epilogue *e, floats sums[][VECTORS], int rows, int vectors,
                             size_t at, int pixels, int channels) {
  const size_t pitch = e->pitch;
  global float *const output = e->output + at;
  global const float *const residual = e->residual + at;
  // The next pixels lie too far apart for the processor to foresee them. A line has 16 floats.
#define EACH_NEXT_LINE(DO, first)                                                                  \
  UNROLLED_BELOW(i, rows, MOST_ROWS) UNROLLED_BELOW(line, (vectors * LANES + 15) / 16, VECTORS)    \
    DO(first + (rows + i) * pitch + 16 * line)
  if (vectors * LANES >= 16 || at % 16 < LANES * vectors) {
    EACH_NEXT_LINE(PREFETCH_TO_WRITE, output);
    if (residual != output)
      EACH_NEXT_LINE(PREFETCH, residual);
  }
  if (!e->is_clamp || pixels != rows || channels != vectors * LANES) {
    floats spilled[MOST_ROWS][VECTORS];
    UNROLLED_BELOW(i, rows, MOST_ROWS) UNROLLED(j, VECTORS)
      spilled[i][j] = j < vectors ? sums[i][j] : 0;
    finish(e, spilled, at, pixels, channels);
    return;
  }
  if (e->residual_mode)
    UNROLLED_BELOW(i, rows, MOST_ROWS) UNROLLED_BELOW(j, vectors, VECTORS)
      sums[i][j] += load(residual + i * pitch + j * LANES);
  const float low = e->low, high = e->high;
  UNROLLED_BELOW(i, rows, MOST_ROWS) UNROLLED_BELOW(j, vectors, VECTORS)
    store(clamped(sums[i][j], low, high), output + i * pitch + j * LANES);
}
