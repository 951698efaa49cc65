// One work-group's tile of a product, in portable OpenCL C. The operands go through local memory,
// in two stages so that the next step's loads overlap this step's arithmetic.
//
// An operands header comes first. The directives before this name the product's `rows`, `columns`
// and `depth`, and how many such products there are in `batch`. A work-item loads LEFT_WIDTH or
// RIGHT_WIDTH neighbours at once: 1 or 4.
//@ needs: device.max_group_items >= 256 && device.local_memory >= 32768
//@ let: is_large = batch * ceil_div(rows, 128) * ceil_div(columns, 128) >= 2 * device.compute_units
//@ define: TILE_ROWS = rows <= 32 ? 32 : is_large && rows > 64 ? 128 : 64
//@ define: TILE_COLUMNS = is_large || rows <= 32 ? 128 : 64
//@ define: ITEM_ROWS = TILE_ROWS == 32 || TILE_COLUMNS == 64 ? 4 : 8, ITEM_QUADS = 2
//@ define: TILE_DEPTH = TILE_ROWS == 128 ? 8 : 16
//@ define: ITEMS = TILE_ROWS * TILE_COLUMNS / (ITEM_ROWS * ITEM_QUADS * 4)
//@ define: WHOLE_STEPS = depth % TILE_DEPTH == 0
//@ let: shortest_span = 64
#include "split.h"

#define ITEMS_DOWN (TILE_ROWS / ITEM_ROWS)
#define ITEMS_ACROSS (TILE_COLUMNS / 4 / ITEM_QUADS)
#define LEFT_LANES (TILE_DEPTH / LEFT_WIDTH)
#define LEFT_LOADS (TILE_ROWS * LEFT_LANES / ITEMS)
#define RIGHT_LANES (TILE_COLUMNS / RIGHT_WIDTH)
#define RIGHT_LOADS (TILE_DEPTH * RIGHT_LANES / ITEMS)

// The left tile is transposed. Its padding spreads those stores over the banks.
typedef struct {
  float4 left[2][TILE_DEPTH][TILE_ROWS / 4 + 1];
  float4 right[2][TILE_DEPTH][TILE_COLUMNS / 4];
} Tiles;

// A work-item's share of a step, on its way to local memory. A narrow load fills only x.
typedef struct {
  float4 left[LEFT_LOADS], right[RIGHT_LOADS];
} Share;

// What a work-item multiplies at one depth.
typedef struct {
  float4 left[ITEM_ROWS / 4], right[ITEM_QUADS];
} Factors;

// 32 neighbours form a block of 4 x 8, which reads the fewest distinct words of local memory.
INLINE uint item_y(void) {
  const uint id = get_local_id(0);
  return id / (4 * ITEMS_ACROSS) * 4 + id / 8 % 4;
}

INLINE uint item_x(void) {
  const uint id = get_local_id(0);
  return id / 32 % (ITEMS_ACROSS / 8) * 8 + id % 8;
}

// Where sums[i][j].x lies in the whole product.
INLINE int row_of(int i) {
  return (int)get_group_id(1) * TILE_ROWS + (i / 4 * ITEMS_DOWN + item_y()) * 4 + i % 4;
}

INLINE int column_of(int j) {
  return (int)get_group_id(0) * TILE_COLUMNS + (j * ITEMS_ACROSS + item_x()) * 4;
}

INLINE void fetch(Share *share, const Operands *operands, Column column, int step, int end) {
  const uint id = get_local_id(0);
  UNROLLED for (int i = 0; i < LEFT_LOADS; ++i) {
    const int row = (int)get_group_id(1) * TILE_ROWS + id / LEFT_LANES + i * (ITEMS / LEFT_LANES);
    const int k = step + id % LEFT_LANES * LEFT_WIDTH;
    const int at = min(row, operands->rows - 1) * operands->left_pitch + k;
    share->left[i] = 0;
    if (WHOLE_STEPS || k < end)
      share->left[i] = LEFT_WIDTH == 4 ? load4(operands->left, at) : load(operands->left, at);
  }
  UNROLLED for (int i = 0; i < RIGHT_LOADS; ++i) {
    const int k = step + id / RIGHT_LANES + i * (ITEMS / RIGHT_LANES);
    int at;
    share->right[i] = 0;
    if (find_right(operands, column, k, &at) & (WHOLE_STEPS || k < end))
      share->right[i] = RIGHT_WIDTH == 4 ? load4(operands->right, at) : load(operands->right, at);
  }
}

INLINE void stash(const Share *share, local Tiles *tiles, int stage) {
  const uint id = get_local_id(0);
  UNROLLED for (int i = 0; i < LEFT_LOADS; ++i) {
    UNROLLED for (int lane = 0; lane < LEFT_WIDTH; ++lane) {
      local float *line = (local float *)tiles->left[stage][id % LEFT_LANES * LEFT_WIDTH + lane];
      line[id / LEFT_LANES + i * (ITEMS / LEFT_LANES)] = component(share->left[i], lane);
    }
  }
  UNROLLED for (int i = 0; i < RIGHT_LOADS; ++i) {
    local float4 *line = tiles->right[stage][id / RIGHT_LANES + i * (ITEMS / RIGHT_LANES)];
    if (RIGHT_WIDTH == 4)
      line[id % RIGHT_LANES] = share->right[i];
    else
      ((local float *)line)[id % RIGHT_LANES] = share->right[i].x;
  }
}

INLINE void read_factors(Factors *factors, local const Tiles *tiles, int stage, int k) {
  UNROLLED for (int i = 0; i < ITEM_ROWS / 4; ++i)
    factors->left[i] = tiles->left[stage][k][i * ITEMS_DOWN + item_y()];
  UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
    factors->right[j] = tiles->right[stage][k][j * ITEMS_ACROSS + item_x()];
}

// Sums over the depths from begin to end. Rows and columns past the edge repeat the last.
INLINE void multiply_tile(const Operands *operands, int begin, int end, local Tiles *tiles,
                          float4 sums[ITEM_ROWS][ITEM_QUADS]) {
  const int own_column =
      (int)get_group_id(0) * TILE_COLUMNS + (uint)get_local_id(0) % RIGHT_LANES * RIGHT_WIDTH;
  const Column column = find_column(operands, min(own_column, operands->columns - RIGHT_WIDTH));
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
      sums[i][j] = 0;

  Share share;
  Factors factors[2];
  int stage = 0;
  fetch(&share, operands, column, begin, end);
  stash(&share, tiles, stage);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_factors(&factors[0], tiles, stage, 0);
  int step = begin;
  do {
    step += TILE_DEPTH;
    if (step < end)
      fetch(&share, operands, column, step, end);
    UNROLLED for (int k = 0; k < TILE_DEPTH; ++k) {
      // The stages swap one depth early, so that arithmetic hides the first read of the next.
      if (k == TILE_DEPTH - 1) {
        stage ^= 1;
        stash(&share, tiles, stage);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      read_factors(&factors[(k + 1) % 2], tiles, stage, (k + 1) % TILE_DEPTH);
      UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
        UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
          sums[i][j] += component(factors[k % 2].left[i / 4], i % 4) * factors[k % 2].right[j];
    }
  } while (step < end);
}
