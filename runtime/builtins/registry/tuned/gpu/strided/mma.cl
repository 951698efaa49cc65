// Strided products on NVIDIA's tensor cores. The warps of a tile share operands through the cache.
//@ tuned: 1
//@ name: mma
//@ priority: 20
// On request only, until it has run on a GPU.
//@ suits: 0
#include "call.h"
#include "../tensor/instructions.h"
//@ when: is_rounded
//@ let: unit = IS_HALF ? 8 : 4, is_turned = B_row == 1 && B_column != 1
#include "layout.h"
//@ let: is_large = products * ceil_div(M, 32) * ceil_div(N, 64) >= 4 * device.compute_units
//@ define: IS_TURNED = is_turned, WARP_ROWS = is_large && M > 16 ? 32 : 16
//@ define: WARP_COLUMNS = is_large && N > 32 ? 64 : 32
//@ define: WARPS_ACROSS = M <= WARP_ROWS ? 4 : N <= WARP_COLUMNS ? 1 : 2, ITEMS = 128
//@ define: TILE_ROWS = ITEMS / 32 / WARPS_ACROSS * WARP_ROWS
//@ define: TILE_COLUMNS = WARPS_ACROSS * WARP_COLUMNS, TILE_DEPTH = 4 * unit
//@ let: rows = M, columns = N, depth = K, batch = products, may_split = 1, shortest_span = 256
#include "../split.h"
//@ sample: heads = 2, M = 20, N = 36, K = 520, B_row = 1, B_column = K, allow_tf32 = 1
//@ sample: batch = 2, heads = 3, M = 19, N = 45, K = 70, A_row = 2, A_column = 80, A_head = 0,
//@   B_row = 1, B_column = 71, B_batch = 0, allow_tf32 = 1
//@ sample: M = 9, N = 150, K = 37, allow_tf32 = 1, scale = -0.5
//@ sample 2: batch = 2 * device.compute_units, M = 35, N = 40, K = 40, allow_tf32 = 1,
//@   B_row = repeat ? 1 : N, B_column = repeat ? K : 1
#include "../matrix_operands.h"
#include "fragments.h"

typedef char Tiles; // It needs no local memory.

INLINE int row_of(int i) {
  return (int)get_group_id(1) * TILE_ROWS + warp() / WARPS_ACROSS * WARP_ROWS + i * 8 + team();
}

INLINE int warp_column(void) {
  return (int)get_group_id(0) * TILE_COLUMNS + warp() % WARPS_ACROSS * WARP_COLUMNS;
}

INLINE int column_of(int j) { return warp_column() + quad_column(j); }

// A work-item's share of one step along the depth.
typedef struct {
  uint4 left[ITEM_ROWS], columns[WARP_COLUMNS / 8], lines[PACK][RUNS];
} Share;

INLINE void fetch(Share *share, const Operands *operands, int step, int end) {
  const int k = step + member() * PACK;
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
    const int row = min(row_of(i), operands->rows - 1);
    share->left[i] = load_packet(operands->left + row * operands->left_pitch + k, k < end);
  }
#if IS_TURNED
  UNROLLED for (int j = 0; j < WARP_COLUMNS / 8; ++j) {
    const int column = min(warp_column() + block_column(j), operands->columns - 1);
    share->columns[j] = load_packet(operands->right + column * operands->right_pitch + k, k < end);
  }
#else
  UNROLLED for (int i = 0; i < PACK; ++i)
    UNROLLED for (int run = 0; run < RUNS; ++run) {
      const int column = warp_column() + block_column(run * RUN);
      share->lines[i][run] =
          load_run(operands->right + ((uint)(k + i) * operands->right_pitch + column),
                   k + i < end && column < operands->columns);
    }
#endif
}

INLINE void add_share(Sums sums, Share *share) {
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    share->left[i] = to_factors(share->left[i]);
#if IS_TURNED
  UNROLLED for (int j = 0; j < WARP_COLUMNS / 8; ++j) {
    const uint4 column = to_factors(share->columns[j]);
    UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i)
      add_packets(sums[i][j], share->left + 2 * i, column);
  }
#else
  UNROLLED for (int which = 0; which < 2; ++which) {
    uint4 left[BLOCKS_DOWN];
    UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i)
      left[i] = half_of(share->left + 2 * i, which);
    add_lines(sums, left, share->lines + which * PACK / 2);
  }
#endif
}

// Sums over the depths from begin to end. One share loads while the other is multiplied.
INLINE void multiply_tile(const Operands *operands, int begin, int end, local Tiles *tiles,
                          float4 quads[ITEM_ROWS][ITEM_QUADS]) {
  Sums sums = {{{0}}};
  Share even, odd;
  fetch(&even, operands, begin, end);
  ROLLED for (int step = begin; step < end; step += 2 * TILE_DEPTH) {
    fetch(&odd, operands, step + TILE_DEPTH, end);
    add_share(sums, &even);
    fetch(&even, operands, step + 2 * TILE_DEPTH, end);
    add_share(sums, &odd);
  }
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
      quads[i][j] = quad_of(sums, i, j);
}

#include "product.h"
