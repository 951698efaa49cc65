// Attention in portable OpenCL C. A step multiplies queries by TILE_KEYS keys, TILE_DEPTH elements
// at a time, and then their weights by the values. Each operand waits in registers while the
// product before it is in local memory.
//@ tuned: 1
//@ name: tiles
#include "../elements.h"
#include "../quads.h"
#include "call.h"
//@ needs: device.max_group_items >= 128 && device.local_memory >= 32768
//@ define: IS_WIDE = alignment >= 4
//@ define: TILE_VALUES = value_depth <= 32 ? 32 : value_depth <= 64 ? 64 : 128
// Work-items are DOWN x ACROSS. Each takes the fewest queries that leave no more groups than
// compute units, or else four.
//@ define: ACROSS = 16, DOWN = 8, ITEM_KEYS = TILE_VALUES == 128 ? 2 : 4
//@ let: sweeps = batch * heads * ceil_div(value_depth, TILE_VALUES)
//@ define: ITEM_ROWS = min(4, ceil_div(queries, DOWN * max(1, device.compute_units / sweeps)))
//@ let: depth_steps = ceil_div(depth, ITEM_ROWS < 4 ? 64 : 40)
//@ define: TILE_DEPTH = round_up(ceil_div(depth, depth_steps), 8)
//@ define: TILE_ROWS = DOWN * ITEM_ROWS, ITEMS = DOWN * ACROSS
//@ sample: heads = device.compute_units, queries = 21, keys = 70, depth = 80
//@ sample: queries = 3, keys = 35, depth = 301, value_depth = 131

#define TILE_KEYS (ACROSS * ITEM_KEYS)
#define DEPTH_QUADS (TILE_DEPTH / 4)
#define VALUE_QUADS (TILE_VALUES / 4)
// If a row has more work-items than quads of values, they form parts that share out the keys.
#define VALUE_LANES (VALUE_QUADS < ACROSS ? VALUE_QUADS : ACROSS)
#define PARTS (ACROSS / VALUE_LANES)
#define ITEM_QUADS (VALUE_QUADS / VALUE_LANES)
#define LOADS(lines, quads) (((lines) * (quads) + ITEMS - 1) / ITEMS)

// Padding spreads neighbouring lines over the banks.
#define DEPTH_PITCH (DEPTH_QUADS + 1)
#define WEIGHT_PITCH (TILE_KEYS / 4 + 2)

// One array holds the queries and keys, then the weights and values, then the sums of the parts.
#define KEYS_AT (TILE_ROWS * DEPTH_PITCH)
#define VALUES_AT (TILE_ROWS * WEIGHT_PITCH)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define TILES_SIZE                                                                                 \
  LARGER(LARGER(KEYS_AT + TILE_KEYS * DEPTH_PITCH, VALUES_AT + TILE_KEYS * VALUE_QUADS),           \
         TILE_ROWS * ACROSS)

// 32 neighbours form a block of 4 x 8, which reads the fewest distinct words of local memory.
INLINE uint item_y(void) {
  const uint id = get_local_id(0);
  return id / (4 * ACROSS) * 4 + id / 8 % 4;
}

INLINE uint item_x(void) {
  const uint id = get_local_id(0);
  return id / 32 % (ACROSS / 8) * 8 + id % 8;
}

INLINE float weight_of(float difference) {
  return IS_NVIDIA ? native_exp2(difference * M_LOG2E_F) : exp(difference);
}

// Loads a work-item's share of a tile of lines x quads, with zeros outside height x width.
INLINE void fetch(Stored *share, int lines, int quads, global const ELEMENT *source, int pitch,
                  int height, int width) {
  UNROLLED for (int i = 0; i < LOADS(lines, quads); ++i) {
    const int line = place_in_tile(i, quads).y, column = place_in_tile(i, quads).x * 4;
    const int count = line < min(height, lines) ? width - column : 0;
    share[i] = load_quad(source, (uint)line * pitch + column, 1, count, IS_WIDE);
  }
}

INLINE void stash(const Stored *share, int lines, int quads, local float4 *tile, int pitch) {
  UNROLLED for (int i = 0; i < LOADS(lines, quads); ++i) {
    const int2 place = place_in_tile(i, quads);
    if ((i + 1) * ITEMS <= lines * quads || place.y < lines)
      tile[place.y * pitch + place.x] = widen(share[i]);
  }
}

INLINE void add_scores(float scores[ITEM_ROWS][ITEM_KEYS], local const float4 *tiles) {
#pragma unroll 4
  for (int d = 0; d < DEPTH_QUADS; ++d) {
    float4 keys[ITEM_KEYS];
    UNROLLED for (int j = 0; j < ITEM_KEYS; ++j)
      keys[j] = tiles[KEYS_AT + (j * ACROSS + item_x()) * DEPTH_PITCH + d];
    UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
      const float4 query = tiles[(i * DOWN + item_y()) * DEPTH_PITCH + d];
      UNROLLED for (int lane = 0; lane < 4; ++lane)
        UNROLLED for (int j = 0; j < ITEM_KEYS; ++j)
          scores[i][j] += component(query, lane) * component(keys[j], lane);
    }
  }
}

INLINE void add_values(float4 sums[ITEM_ROWS][ITEM_QUADS], local const float4 *tiles, int keys) {
#pragma unroll 2
  for (int first = 0; first < keys; first += 4 * PARTS) {
    const uint quad = first / 4 + item_x() / VALUE_LANES;
    float4 weights[ITEM_ROWS];
    UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
      weights[i] = tiles[(i * DOWN + item_y()) * WEIGHT_PITCH + quad];
    UNROLLED for (int lane = 0; lane < 4; ++lane)
      UNROLLED for (int j = 0; j < ITEM_QUADS; ++j) {
        const uint column = j * VALUE_LANES + item_x() % VALUE_LANES;
        const float4 values = tiles[VALUES_AT + (4 * quad + lane) * VALUE_QUADS + column];
        UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
          sums[i][j] += component(weights[i], lane) * values;
      }
  }
}

ATTEND {
  local float4 tiles[TILES_SIZE];
  // A number from each work-item of a row: its largest score, and in the end its total.
  local float4 posted[TILE_ROWS][ACROSS / 4 + 1];
  const uint slices = (uint)(value_depth + TILE_VALUES - 1) / TILE_VALUES;
  const int top = (uint)get_group_id(0) / slices * TILE_ROWS;
  const int left = (uint)get_group_id(0) % slices * TILE_VALUES;
  const int x = item_x(), y = item_y();
  Q += START(Q) + top * Q_row;
  K += START(K);
  V += START(V) + left;

  float largest[ITEM_ROWS], totals[ITEM_ROWS];
  float4 sums[ITEM_ROWS][ITEM_QUADS];
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
    largest[i] = NO_SCORE;
    totals[i] = 0;
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
      sums[i][j] = 0;
  }
  Stored next_queries[LOADS(TILE_ROWS, DEPTH_QUADS)], next_keys[LOADS(TILE_KEYS, DEPTH_QUADS)];
  Stored next_values[LOADS(TILE_KEYS, VALUE_QUADS)];
#define FETCH_FACTORS(key, d)                                                                      \
  fetch(next_queries, TILE_ROWS, DEPTH_QUADS, Q + (d), Q_row, queries - top, depth - (d));         \
  fetch(next_keys, TILE_KEYS, DEPTH_QUADS, K + min(key, keys - 1) * K_row + (d), K_row,            \
        keys - (key), depth - (d))
#define STASH_FACTORS()                                                                            \
  stash(next_queries, TILE_ROWS, DEPTH_QUADS, tiles, DEPTH_PITCH);                                 \
  stash(next_keys, TILE_KEYS, DEPTH_QUADS, tiles + KEYS_AT, DEPTH_PITCH);                          \
  barrier(CLK_LOCAL_MEM_FENCE)

  FETCH_FACTORS(0, 0);
  for (int first = 0; first < keys; first += TILE_KEYS) {
    float scores[ITEM_ROWS][ITEM_KEYS] = {{0}};
    for (int d = TILE_DEPTH; d < depth; d += TILE_DEPTH) {
      STASH_FACTORS();
      FETCH_FACTORS(first, d);
      add_scores(scores, tiles);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    STASH_FACTORS();
    fetch(next_values, TILE_KEYS, VALUE_QUADS, V + first * V_row, V_row, keys - first,
          value_depth - left);
    add_scores(scores, tiles);

    UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
      UNROLLED for (int j = 0; j < ITEM_KEYS; ++j)
        scores[i][j] *= scale;
    if (add_mask)
      UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
        UNROLLED for (int j = 0; j < ITEM_KEYS; ++j)
          scores[i][j] += mask[START(mask) + min(top + i * DOWN + y, queries - 1) * mask_row +
                               min(first + j * ACROSS + x, keys - 1)];
    UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
      float own = largest[i];
      UNROLLED for (int j = 0; j < ITEM_KEYS; ++j) {
        scores[i][j] = first + j * ACROSS + x < keys ? scores[i][j] : -INFINITY;
        own = fmax(own, scores[i][j]);
      }
      ((local float *)posted[i * DOWN + y])[x] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    stash(next_values, TILE_KEYS, VALUE_QUADS, tiles + VALUES_AT, VALUE_QUADS);
    FETCH_FACTORS(first + TILE_KEYS, 0);
    UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
      float4 four = posted[i * DOWN + y][0];
      UNROLLED for (int j = 1; j < ACROSS / 4; ++j)
        four = fmax(four, posted[i * DOWN + y][j]);
      const float most = fmax(fmax(four.x, four.y), fmax(four.z, four.w));
      const float decay = weight_of(largest[i] - most);
      largest[i] = most;
      totals[i] *= decay;
      UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
        sums[i][j] *= decay;
      UNROLLED for (int j = 0; j < ITEM_KEYS; ++j) {
        const float weight = weight_of(scores[i][j] - most);
        totals[i] += weight;
        ((local float *)tiles)[(i * DOWN + y) * 4 * WEIGHT_PITCH + j * ACROSS + x] = weight;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    add_values(sums, tiles, min(keys - first, TILE_KEYS));
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
    ((local float *)posted[i * DOWN + y])[x] = totals[i];
    if (PARTS > 1)
      tiles[(i * DOWN + y) * ACROSS + x] = sums[i][0];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
    const int row = i * DOWN + y;
    if (top + row >= queries || x >= VALUE_LANES)
      continue;
    float4 four = 0;
    UNROLLED for (int j = 0; j < ACROSS / 4; ++j)
      four += posted[row][j];
    UNROLLED for (int part = 1; part < PARTS; ++part)
      sums[i][0] += tiles[row * ACROSS + part * VALUE_LANES + x];
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j) {
      const int column = left + (j * VALUE_LANES + x) * 4;
      const int at = output_row(top + row, queries, heads, value_depth) + column;
      const float4 result = normalise(sums[i][j], four.x + four.y + four.z + four.w, nan_to_zero);
      store_quad(output, at, 1, value_depth - column, IS_WIDE, result);
    }
  }
}
