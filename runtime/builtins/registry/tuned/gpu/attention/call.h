// What the implementations of attention share. A work-group computes TILE_ROWS queries of one head,
// and TILE_VALUES of each one's outputs, in one sweep over the keys. For each query it keeps the
// largest score so far, and the sums of weights and of weighted values relative to that score.
//
// elements.h comes first.
//
// NVIDIA's native_ functions are within a few units in the last place. Others' may be far coarser.
//@ serves: kernelbind.dnn.attention.*
//@ suits: device.kind == "gpu"
//@ when: max(length(Q), length(K), length(V), length(mask), length(output)) < 2000000000
//@ define: IS_HALF = type(Q) == "half"
// Every row of Q, K, V and the output starts and ends at a multiple of `alignment` elements.
//@ let: off_four = depth % 4 + value_depth % 4 + Q_offset % 4 + Q_batch % 4 + Q_head % 4 +
//@   Q_row % 4 + K_offset % 4 + K_batch % 4 + K_head % 4 + K_row % 4 + V_offset % 4 +
//@   V_batch % 4 + V_head % 4 + V_row % 4
//@ let: off_eight = depth % 8 + value_depth % 8 + Q_offset % 8 + Q_batch % 8 + Q_head % 8 +
//@   Q_row % 8 + K_offset % 8 + K_batch % 8 + K_head % 8 + K_row % 8 + V_offset % 8 +
//@   V_batch % 8 + V_head % 8 + V_row % 8
//@ let: alignment = off_four ? 1 : off_eight ? 4 : 8
//@ pass: attend(Q, K, V, mask, output, heads, queries, keys, depth, value_depth, Q_offset, Q_batch,
//@   Q_head, Q_row, K_offset, K_batch, K_head, K_row, V_offset, V_batch, V_head, V_row,
//@   mask_offset, mask_batch, mask_head, mask_row, scale, add_mask, nan_to_zero)
//@   global(ceil_div(queries, TILE_ROWS) * ceil_div(value_depth, TILE_VALUES) * ITEMS,
//@   heads, batch) local(ITEMS, 1, 1)

#define ATTEND                                                                                     \
  kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void attend(                           \
      global const ELEMENT *restrict Q, global const ELEMENT *restrict K,                          \
      global const ELEMENT *restrict V, global const float *restrict mask,                         \
      global ELEMENT *restrict output, int heads, int queries, int keys, int depth,                \
      int value_depth, int Q_offset, int Q_batch, int Q_head, int Q_row, int K_offset,             \
      int K_batch, int K_head, int K_row, int V_offset, int V_batch, int V_head, int V_row,        \
      int mask_offset, int mask_batch, int mask_head, int mask_row, float scale, int add_mask,     \
      int nan_to_zero)

// The index at which the work-group's head starts in Q, K, V or mask.
#define START(X) (X##_offset + (int)get_group_id(2) * X##_batch + (int)get_group_id(1) * X##_head)

// The largest score before any key. It is finite, so that a score of -infinity has the weight 0.
#define NO_SCORE (-FLT_MAX)

INLINE int output_row(int row, int queries, int heads, int value_depth) {
  return (((int)get_group_id(2) * queries + row) * heads + (int)get_group_id(1)) * value_depth;
}

// The column and line of a work-item's i-th piece of a tile. Mostly the column is the same for all.
INLINE int2 place_in_tile(int i, uint columns) {
  const uint id = get_local_id(0), index = id + i * ITEMS;
  return ITEMS % columns ? (int2)(index % columns, index / columns)
                         : (int2)(id % columns, id / columns + i * (ITEMS / columns));
}

// A total of 0 means that every key was masked, and makes the softmax NaN.
INLINE float4 normalise(float4 sums, float total, int nan_to_zero) {
  const float4 quotient = sums * (IS_NVIDIA ? native_recip(total) : 1 / total);
  return nan_to_zero && !(total > 0) ? (float4)0 : quotient;
}
