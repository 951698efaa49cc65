// kernelbind.dnn.attention.
//@ detail: For each of batch x heads pairs (b, h), output = softmax(scale * Q K' + mask) V. Q is
//@   queries x depth, K is keys x depth, V is keys x value_depth, and mask is queries x keys. Row r
//@   of Q starts at Q_offset + b * Q_batch + h * Q_head + r * Q_row and has no gaps, and likewise
//@   in K, V and mask. output is batch x queries x heads x value_depth, with no gaps.
//@ detail: Unless add_mask is 1, mask is left out and may be null. It may hold -infinity. A row
//@   whose softmax is NaN, as when all its keys are masked so, gives zeros if nan_to_zero is 1.
#include "real.h"
#include "tf32.h"
//@ require: min(batch, heads, queries, keys, depth, value_depth) > 0, "sizes must be positive"
//@ require: min(Q_offset, Q_batch, Q_head, Q_row, K_offset, K_batch, K_head, K_row, V_offset,
//@   V_batch, V_head, V_row, mask_offset, mask_batch, mask_head, mask_row) >= 0,
//@   "offsets and strides must not be negative"
//@ require: min(add_mask, nan_to_zero) >= 0 && max(add_mask, nan_to_zero) <= 1,
//@   "add_mask and nan_to_zero must be 0 or 1"
//@ range: queries, heads, batch
//@ length: Q = Q_offset + (batch - 1) * Q_batch + (heads - 1) * Q_head + (queries - 1) * Q_row +
//@   depth
//@ length: K = K_offset + (batch - 1) * K_batch + (heads - 1) * K_head + (keys - 1) * K_row + depth
//@ length: V = V_offset + (batch - 1) * V_batch + (heads - 1) * V_head + (keys - 1) * V_row +
//@   value_depth
//@ length: mask = add_mask * (mask_offset + (batch - 1) * mask_batch + (heads - 1) * mask_head +
//@   (queries - 1) * mask_row + keys)
//@ length: output = batch * queries * heads * value_depth
//@ tolerance: absolute = is_rounded ? 4e-3 : 2e-5
//@ usual: batch = 1, heads = 1, value_depth = depth, scale = 0.25, add_mask = 0, nan_to_zero = 0,
//@   Q_offset = 0, Q_head = depth, Q_row = heads * depth, Q_batch = queries * heads * depth,
//@   K_offset = 0, K_head = depth, K_row = heads * depth, K_batch = keys * heads * depth,
//@   V_offset = 0, V_head = value_depth, V_row = heads * value_depth,
//@   V_batch = keys * heads * value_depth, mask_offset = 0, mask_batch = keys, mask_head = 0,
//@   mask_row = 0
// In the samples, a mask with gaps between its rows has one hard case in each row.
//@ data: mask = mask_row <= keys ? (index < 3 || index % 7 == 0 ? -inf : uniform(-2, 2))
//@   : index / mask_row % 8 == 0 ? -inf
//@   : index / mask_row % 8 == 1 ? -3.4028234663852886e38
//@   : index / mask_row % 8 == 2 ? (index % mask_row < keys - 9 ? -inf : 0)
//@   : index / mask_row % 8 == 3 ? (index % mask_row < 9 ? 0 : -3.4028234663852886e38)
//@   : index / mask_row % 8 == 4 ? (index % mask_row < keys / 2 ? -inf : -3.4028234663852886e38)
//@   : index / mask_row % 8 == 5 ? (index % mask_row == keys / 2 ? pick(inf, nan) : 0)
//@   : uniform(-30, 30)
//@ sample: queries = 1, keys = 1, depth = 1
//@ sample: batch = 2, heads = 3, queries = 19, keys = 70, depth = 32, add_mask = 1
//@ sample: heads = 2, queries = 67, keys = 67, depth = 64, K_offset = 8, V_offset = 16
//@ sample: batch = 2, queries = 5, keys = 9, depth = 7, value_depth = 10, Q_offset = 1,
//@   add_mask = 1, mask_row = 9, mask_offset = 2, scale = -1.0
//@ sample 2: queries = 4, keys = 3, depth = 8, add_mask = 1, mask_row = 3, nan_to_zero = repeat
//@ sample 2: queries = 35, keys = 300, depth = 32, add_mask = 1, mask_row = 301,
//@   nan_to_zero = repeat

float score(global const REAL *query, global const REAL *key, int depth) {
  float sum = 0;
  for (int d = 0; d < depth; ++d)
    sum += LOAD(d, query) * LOAD(d, key);
  return sum;
}

// The outputs that a work-item sums at a time.
#define SPAN 32

kernel void NAME(global const REAL *Q, global const REAL *K, global const REAL *V,
                 global const float *mask, global REAL *output, int batch, int heads, int queries,
                 int keys, int depth, int value_depth, int Q_offset, int Q_batch, int Q_head,
                 int Q_row, int K_offset, int K_batch, int K_head, int K_row, int V_offset,
                 int V_batch, int V_head, int V_row, int mask_offset, int mask_batch, int mask_head,
                 int mask_row, float scale, int add_mask, int nan_to_zero, int allow_tf32) {
  const size_t row = get_global_id(0), h = get_global_id(1), b = get_global_id(2);
  Q += Q_offset + b * Q_batch + h * Q_head + row * Q_row;
  K += K_offset + b * K_batch + h * K_head;
  V += V_offset + b * V_batch + h * V_head;
  const size_t first_mask = mask_offset + b * mask_batch + h * mask_head + row * mask_row;
  output += ((b * queries + row) * heads + h) * value_depth;
#define SCORE(key) \
  (scale * score(Q, K + key * K_row, depth) + (add_mask ? mask[first_mask + key] : 0))

  float largest = -INFINITY;
  for (size_t key = 0; key < keys; ++key)
    largest = fmax(largest, SCORE(key));
  for (int first = 0; first < value_depth; first += SPAN) {
    const int count = min(SPAN, value_depth - first);
    float total = 0, sums[SPAN] = {0};
    for (size_t key = 0; key < keys; ++key) {
      const float weight = exp(SCORE(key) - largest);
      total += weight;
      for (int d = 0; d < count; ++d)
        sums[d] += weight * LOAD(key * V_row + first + d, V);
    }
    for (int d = 0; d < count; ++d)
      STORE(nan_to_zero && isnan(total) ? 0 : sums[d] / total, first + d, output);
  }
}
