// Attention in one pass over the keys, with a query in each lane. So the softmax never crosses
// lanes, K and V are read in place, and only the queries and the results are transposed.
//@ tuned: 1
//@ name: cpu_attention
//@ serves: kernelbind.dnn.attention.f32
//@ priority: 40
//@ let: widest_vector = 16
#include "vectors.h"
//@ define: VECTORS = 2, DEEPEST = 512
#include "functions.h"
#include "tile.h"
//@ when: max(depth, value_depth) <= DEEPEST && max(queries, keys) < 1 << 30
//@ pass: attend(Q, K, V, mask, output, queries, keys, depth, value_depth, Q_offset, Q_batch,
//@   Q_head, Q_row, K_offset, K_batch, K_head, K_row, V_offset, V_batch, V_head, V_row,
//@   mask_offset, mask_batch, mask_head, mask_row, scale, add_mask, nan_to_zero)
//@   global(ceil_div(queries, 2 * LANES), heads, batch) local(1, 1, 1)
//@ sample 2: queries = 3, keys = 200, depth = 5, add_mask = 1, mask_row = repeat * 200, scale = 4.0

// The keys whose scores are held at a time.
#define SPAN (16 * ROWS)

typedef floats Row[VECTORS];

/// For each of `count` rows r: sums[r] = sums[r] * kept + the sum over k of left[r * row_step + k *
/// term_step] * right[k]. With a null `kept`, sums are not read. Whole tiles are written.
OUTLINE void multiply(global const float *left, size_t row_step, size_t term_step, int count,
                      const Row *right, int terms, const floats *kept, Row *sums) {
  ROLLED for (int first = 0; first < count; first += ROWS) {
    global const float *rows[ROWS];
    UNROLLED(i, ROWS) rows[i] = left + lesser(first + i, count - 1) * row_step;
    floats tile[ROWS][VECTORS];
    EACH_SUM(ROWS, VECTORS) tile[i][j] = 0;
    if (kept)
      EACH_SUM(ROWS, VECTORS) tile[i][j] = sums[first + i][j] * kept[j];
    _Pragma("unroll 2") for (size_t k = 0; k < terms; ++k)
      ADD_PRODUCTS(tile, VECTORS, rows[i][k * term_step], right[k][j]);
    EACH_SUM(ROWS, VECTORS) sums[first + i][j] = tile[i][j];
  }
}

/// Turns scores into weights relative to the largest score so far, and gives the factor by which
/// earlier weights shrink.
OUTLINE void weigh(Row *scores, int keys, Row largest, Row total, Row kept) {
  Row top, base, sum;
  UNROLLED(j, VECTORS) top[j] = largest[j], sum[j] = 0;
  ROLLED for (int key = 0; key < keys; ++key)
    UNROLLED(j, VECTORS) top[j] = at_least(top[j], scores[key][j]);
  // All keys so far may be masked, and later ones not.
  UNROLLED(j, VECTORS) base[j] = top[j] == -INFINITY ? 0 : top[j];
  ROLLED for (int key = 0; key < keys; ++key)
    UNROLLED(j, VECTORS) sum[j] += scores[key][j] = decay(scores[key][j] - base[j]);
  UNROLLED(j, VECTORS) {
    kept[j] = decay(largest[j] - base[j]);
    total[j] = total[j] * kept[j] + sum[j];
    largest[j] = top[j];
  }
}

KERNEL void attend(global const float *Q, global const float *K, global const float *V,
                   global const float *mask, global float *output, int queries, int keys, int depth,
                   int value_depth, int Q_offset, int Q_batch, int Q_head, int Q_row, int K_offset,
                   int K_batch, int K_head, int K_row, int V_offset, int V_batch, int V_head,
                   int V_row, int mask_offset, int mask_batch, int mask_head, int mask_row,
                   float scale, int add_mask, int nan_to_zero) {
  const size_t first = get_global_id(0) * COLUMNS, h = get_global_id(1), b = get_global_id(2);
  const size_t heads = get_global_size(1), count = lesser(queries - first, COLUMNS);
  Q += Q_offset + b * Q_batch + h * Q_head + first * Q_row;
  K += K_offset + b * K_batch + h * K_head;
  V += V_offset + b * V_batch + h * V_head;
  const size_t first_mask = mask_offset + b * mask_batch + h * mask_head + first * mask_row;

  Row query[DEEPEST], scores[SPAN], sums[DEEPEST + ROWS], largest, total, kept;
  ROLLED for (size_t q = 0; q < COLUMNS; ++q) {
    global const float *const row = Q + lesser(q, count - 1) * (size_t)Q_row;
    _Pragma("unroll 4") for (int d = 0; d < depth; ++d)
      ((float *)query[d])[q] = scale * row[d];
  }
  UNROLLED(j, VECTORS) largest[j] = -INFINITY, total[j] = 0;

  ROLLED for (size_t start = 0; start < keys; start += SPAN) {
    const int span = lesser(keys - start, SPAN);
    multiply(K + start * K_row, K_row, 1, span, query, depth, 0, scores);
    if (add_mask && mask_row == 0)
      ROLLED for (int key = 0; key < span; ++key)
        UNROLLED(j, VECTORS) scores[key][j] += mask[first_mask + start + key];
    else if (add_mask)
      ROLLED for (size_t q = 0; q < count; ++q)
        _Pragma("unroll 4") for (int key = 0; key < span; ++key)
          ((float *)scores[key])[q] += mask[first_mask + q * mask_row + start + key];
    weigh(scores, span, largest, total, kept);
    multiply(V + start * V_row, 1, V_row, value_depth, scores, span, start ? kept : 0, sums);
  }

  // A total is at least 1, unless the softmax is NaN.
  ROLLED for (int d = 0; d < value_depth; ++d)
    UNROLLED(j, VECTORS)
      sums[d][j] = total[j] > 0 ? sums[d][j] / total[j] : (floats)(nan_to_zero ? 0 : NAN);
  ROLLED for (size_t q = 0; q < count; ++q) {
    global float *const row = output + ((b * queries + first + q) * heads + h) * value_depth;
    _Pragma("unroll 4") for (int d = 0; d < value_depth; ++d)
      row[d] = ((const float *)sums[d])[q];
  }
}
