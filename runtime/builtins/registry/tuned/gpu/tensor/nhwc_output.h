// From a tile's sums to the output of conv2d_pitched.h.
#include "common/activate.h"

typedef struct {
  global ELEMENT *output; // This and residual start at the tile's corner.
  global const ELEMENT *residual;
  uint rows, columns, pitch; // Of the output, from there on.
  int residual_mode, activation;
  float a, b;
} Output;

// The logistic function of -x ln 2.
INLINE float logistic(float x) { return reciprocal(1 + power_of_two(x)); }

#define EACH_VALUE UNROLLED for (int i = 0; i < count; ++i)

// Each choice is made once for all the values. The smooth activations are all v, or 1, times the
// logistic function of an odd polynomial. GELU's is a fit that leaves an error of 3e-6 at most.
INLINE void finish(float *v, const float *other, int count, const Output *to) {
  if (to->residual_mode == 1)
    EACH_VALUE v[i] += other[i];
  const int kind = to->activation;
  if (kind == 0) {
  } else if (kind == 1 || kind == 3) {
    const float low = kind == 1 ? 0 : to->a, high = kind == 1 ? INFINITY : to->b;
    EACH_VALUE v[i] = activate(v[i], 3, low, high);
  } else if (kind == 2) {
    EACH_VALUE v[i] = activate(v[i], 2, to->a, 0);
  } else if (kind == 5 || kind == 6) {
    const float a = kind == 5 ? to->a : 1.0f / 6, b = kind == 5 ? to->b : 0.5f;
    EACH_VALUE v[i] = (kind == 5 ? 1 : v[i]) * activate(v[i], 5, a, b);
  } else if (kind == 8 || kind == 9) {
    const float4 c = -M_LOG2E_F * (kind == 8 ? (float4)(1.59565627f, 7.29375813e-2f,
                                                        -2.49722841e-4f, -6.11621011e-5f)
                                             : (float4)(1.59576912f, 7.13548163e-2f, 0, 0));
    const float last = kind == 8 ? -M_LOG2E_F * 2.23816961e-6f : 0;
    EACH_VALUE {
      const float u = fmin(v[i] * v[i], 1e4f);
      v[i] *= logistic(v[i] * (c.x + u * (c.y + u * (c.z + u * (c.w + u * last)))));
    }
  } else {
    const float scale = kind == 10 ? 2 : 1;
    EACH_VALUE v[i] = (kind == 7 ? v[i] : scale) * logistic(-M_LOG2E_F * scale * v[i]) + (1 - scale);
  }
  if (to->residual_mode == 2)
    EACH_VALUE v[i] += other[i];
  if (to->residual_mode == 3)
    EACH_VALUE v[i] *= other[i];
}

#define LINE_PACKETS (TILE_COLUMNS / PACK)
// Each work-item takes the same packet of every PASS_ROWS-th row, BATCH of them at a time.
#define PASS_ROWS (ITEMS / LINE_PACKETS)
#define PASSES ((TILE_ROWS + PASS_ROWS - 1) / PASS_ROWS)
#define BATCH (PASSES < 16 / PACK ? PASSES : 16 / PACK)

// The residual may be the output, so its loads would wait behind stores unless they come first.
INLINE void load_residuals(uint4 *packets, const Output *to, uint first, uint end) {
  const uint column = item() % LINE_PACKETS * PACK;
  UNROLLED for (int i = 0; i < BATCH; ++i) {
    const uint row = first + i * PASS_ROWS;
    if (to->residual_mode != 0 && row < end)
      packets[i] = *(global const uint4 *)(to->residual + (row * to->pitch + column));
  }
}

INLINE void store_packets(local Memory *memory, Sums sums,
                          const Output *to) {
  const uint packet = item() % LINE_PACKETS, top = item() / LINE_PACKETS;
  const uint end = packet * PACK < to->columns && top < PASS_ROWS ? to->rows : 0;
  uint4 residuals[BATCH];
  load_residuals(residuals, to, top, end);
  share_sums(memory, sums);
  float bias[PACK];
  UNROLLED for (int e = 0; e < PACK; ++e)
    bias[e] = memory->biases[packet * PACK + e];
  ROLLED for (uint first = top; first < end; first += BATCH * PASS_ROWS) {
    float values[BATCH * PACK], others[BATCH * PACK];
    if (to->residual_mode != 0) {
      UNROLLED for (int i = 0; i < BATCH; ++i)
        from_packet(others + i * PACK, residuals[i]);
      if (BATCH < PASSES)
        load_residuals(residuals, to, first + BATCH * PASS_ROWS, end);
    }
    UNROLLED for (int i = 0; i < BATCH; ++i) {
      read_results(values + i * PACK, memory, min(first + i * PASS_ROWS, TILE_ROWS - 1u), packet);
      UNROLLED for (int e = 0; e < PACK; ++e)
        values[i * PACK + e] += bias[e];
    }
    finish(values, others, BATCH * PACK, to);
    UNROLLED for (int i = 0; i < BATCH; ++i) {
      const uint row = first + i * PASS_ROWS;
      if (row < end)
        *(global uint4 *)(to->output + (row * to->pitch + packet * PACK)) =
            to_packet(values + i * PACK);
    }
    if (BATCH == PASSES)
      break;
  }
}

// For an output whose rows are not whole, aligned packets.
INLINE void store_elements(local Memory *memory, Sums sums,
                           const Output *to) {
  share_sums(memory, sums);
  const Divisor width = divisor(to->columns);
  ROLLED for (uint index = item(); index < to->rows * to->columns; index += ITEMS) {
    const uint2 where = divide(index, width);
    const uint at = where.x * to->pitch + where.y;
    const float other = to->residual_mode != 0 ? load(to->residual, at) : 0;
    float value = read_result(memory, where.x, where.y) + memory->biases[where.y];
    finish(&value, &other, 1, to);
    store(to->output, at, value);
  }
}
