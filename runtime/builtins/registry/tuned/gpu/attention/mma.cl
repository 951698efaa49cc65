// Attention on NVIDIA's tensor cores. A warp keeps WARP_ROWS queries and their sums in registers.
//
// If there are enough queries to fill the device, each warp of a group has its own, and they share
// the keys and values in STAGES of local memory. Otherwise STAGES is 0: the warps have the same
// queries, each loads its own keys straight into registers, and their sums are merged at the end.
//@ tuned: 1
//@ name: mma
//@ priority: 20
// On request only, until it has run on a GPU.
//@ suits: 0
#include "../tensor/instructions.h"
#include "call.h"
//@ let: pack = IS_HALF ? 8 : 4
//@ when: is_rounded && alignment >= pack && depth <= 32 * pack
// MASK is 1 if all queries share a row of the mask, and 2 if each has its own.
//@ define: DEPTH = depth, VALUE_DEPTH = value_depth, MASK = add_mask ? 1 + (mask_row != 0) : 0
//@ define: TILE_VALUES = min(128, round_up(value_depth, 32))
//@ let: key_bytes = (round_up(depth, 4 * pack) + TILE_VALUES) * 16 / pack
//@ let: sweeps = batch * heads * ceil_div(value_depth, TILE_VALUES)
//@ let: is_small = queries <= 32 || sweeps * ceil_div(queries, 16) <= 3 * device.compute_units
//@ let: is_large = !is_small && sweeps * (queries / 128) >= 2 * device.compute_units
//@ define: STAGES = is_small ? 0 : key_bytes <= 256 ? 3 : 2, WARPS = 4
//@ define: WARP_ROWS = is_large && key_bytes <= 256 ? 32 : 16
//@ define: WARP_KEYS = key_bytes <= (STAGES ? 512 : 256) ? 32 : 16
//@ define: TILE_ROWS = STAGES ? WARPS * WARP_ROWS : WARP_ROWS, ITEMS = 32 * WARPS
//@ sample: heads = 2, queries = 21, keys = 150, depth = 40, allow_tf32 = 1
//@ sample: queries = 17, keys = 40, depth = 80, value_depth = 200, add_mask = 1, allow_tf32 = 1
//@ sample 2: queries = 19, keys = 300, depth = 32, add_mask = 1, mask_row = 301, allow_tf32 = 1,
//@   nan_to_zero = repeat
//@ sample: batch = device.compute_units, queries = 70, keys = 101, depth = 64, allow_tf32 = 1
//@ sample: batch = device.compute_units, queries = 49, keys = 70, depth = 120, value_depth = 88,
//@   add_mask = 1, allow_tf32 = 1
//@ sample: batch = device.compute_units, heads = 2, queries = 131, keys = 133, depth = 8,
//@   add_mask = 1, mask_row = 134, allow_tf32 = 1

#define WARP_COLUMNS TILE_VALUES
#include "../strided/fragments.h"
#include "operands.h"

#define SLICES ((VALUE_DEPTH + TILE_VALUES - 1) / TILE_VALUES)
#define MASK_ROWS (MASK == 2 ? ITEM_ROWS : 1)

typedef float Scores[BLOCKS_DOWN][KEY_BLOCKS][4];

// Element j of a work-item's row i, in Scores or Sums.
#define AT(blocks, i, j) (blocks)[(i) / 2][(j) / 2][(i) % 2 * 2 + (j) % 2]

// Without a mask, log2(e) is part of the scale. With one, that would overflow -FLT_MAX.
INLINE float weight_of(float difference) {
  return power_of_two(MASK ? difference * M_LOG2E_F : difference);
}

// What to add to the scores: the mask, or -infinity past the last key.
INLINE void load_biases(float biases[][ITEM_KEYS], global const float *mask, int pitch, int top,
                        int queries, int first, int keys) {
  UNROLLED for (int i = 0; i < MASK_ROWS; ++i) {
    const int row = MASK == 2 ? min(top + i * 8 + team(), queries - 1) : 0;
    global const float *line = mask + (row * pitch + first);
    UNROLLED for (int j = 0; j < ITEM_KEYS; ++j)
      biases[i][j] = first + own_key(j) >= keys ? -INFINITY : MASK ? line[own_key(j)] : 0;
  }
}

INLINE void add_scores(Scores scores, Queries queries, Keys keys) {
  UNROLLED for (int c = 0; c < CHUNKS; ++c)
    UNROLLED for (int j = 0; j < KEY_BLOCKS; ++j) {
      const uint4 key = to_factors(keys[c * KEY_BLOCKS + j]);
      UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i)
        add_packets(scores[i][j], queries + c * ITEM_ROWS + 2 * i, key);
    }
}

// A work-item's rows so far. A total counts only the work-item's own keys.
typedef struct {
  float largest[ITEM_ROWS], totals[ITEM_ROWS];
  Sums sums;
} Rows;

// Turns products into weights, and makes the rows relative to their new largest scores.
INLINE void weigh(Rows *rows, Scores scores, float scale, float biases[][ITEM_KEYS]) {
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
    float most = rows->largest[i];
    UNROLLED for (int j = 0; j < ITEM_KEYS; ++j) {
      AT(scores, i, j) = fma(AT(scores, i, j), scale, biases[i % MASK_ROWS][j]);
      most = fmax(most, AT(scores, i, j));
    }
    most = fmax(most, from_lane(most, 1));
    most = fmax(most, from_lane(most, 2));
    const float decay = weight_of(rows->largest[i] - most);
    rows->largest[i] = most;
    rows->totals[i] *= decay;
    UNROLLED for (int j = 0; j < ITEM_KEYS; ++j) {
      AT(scores, i, j) = weight_of(AT(scores, i, j) - most);
      rows->totals[i] += AT(scores, i, j);
    }
    UNROLLED for (int j = 0; j < 4 * ITEM_QUADS; ++j)
      AT(rows->sums, i, j) *= decay;
  }
}

// The weights are already in the work-items that mma takes them from.
INLINE void add_values(Sums sums, Scores weights, Values values) {
  UNROLLED for (int j = 0; j < ITEM_KEYS; j += PACK / 2) {
    uint4 left[BLOCKS_DOWN];
    UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i) {
      float own[PACK];
      UNROLLED for (int n = 0; n < PACK; ++n)
        own[n] = weights[i][j / 2 + n / 4][n % 4];
      const uint4 words = to_factors(to_packet(own));
      left[i] = IS_HALF ? words : words.xzyw;
    }
    add_lines(sums, left, values + j);
  }
}

// Where a warp's results go: `first` is the index of its first row and column in the output.
typedef struct {
  global ELEMENT *output;
  int first, pitch, height, width, nan_to_zero;
} Target;

INLINE void store_quad(const Target *target, int i, int j, float4 sums, float total) {
  const int row = i * 8 + team(), column = quad_column(j);
  const float4 result = normalise(sums, total, target->nan_to_zero);
  if (row < target->height && column < target->width)
    store4(target->output, target->first + row * target->pitch + column, result);
}

typedef struct {
  float4 sums[WARPS][ITEM_ROWS * ITEM_QUADS][32];
  float largest[WARPS][WARP_ROWS], totals[WARPS][WARP_ROWS];
} Parts;

// Each warp posts all its sums, and then adds up and stores some of the quads.
INLINE void merge(const Target *target, Rows *rows, local Parts *parts) {
  const int lane = team() * 4 + member();
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
      parts->sums[warp()][i * ITEM_QUADS + j][lane] = quad_of(rows->sums, i, j);
    if (member() == 0) {
      parts->largest[warp()][i * 8 + team()] = rows->largest[i];
      parts->totals[warp()][i * 8 + team()] = rows->totals[i];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (uint turn = 0; turn < ITEM_ROWS * ITEM_QUADS; turn += WARPS) {
    const uint quad = turn + warp(), i = quad / ITEM_QUADS, row = i * 8 + team();
    if (ITEM_ROWS * ITEM_QUADS % WARPS != 0 && i >= ITEM_ROWS)
      break;
    float most = NO_SCORE, total = 0;
    float4 sums = 0;
    UNROLLED for (int w = 0; w < WARPS; ++w)
      most = fmax(most, parts->largest[w][row]);
    UNROLLED for (int w = 0; w < WARPS; ++w) {
      const float decay = weight_of(parts->largest[w][row] - most);
      total += decay * parts->totals[w][row];
      sums += decay * parts->sums[w][quad][lane];
    }
    store_quad(target, i, quad % ITEM_QUADS, sums, total);
  }
}

ATTEND {
  const int top = (uint)get_group_id(0) / SLICES * TILE_ROWS + (STAGES ? warp() * WARP_ROWS : 0);
  const int left = (uint)get_group_id(0) % SLICES * TILE_VALUES, width = VALUE_DEPTH - left;
  K += START(K);
  V += START(V) + left;
  if (MASK)
    mask += START(mask);
  else
    scale *= M_LOG2E_F;

  Queries own_queries;
  Keys own_keys;
  Values values;
  load_lines(own_queries, ITEM_ROWS, Q + START(Q), Q_row, top, queries);
#if STAGES
  local Stage stages[STAGES];
  const int begin = 0, step = WARP_KEYS;
  uint stage = STAGES - 1;
  UNROLLED for (int i = 0; i < STAGES - 1; ++i)
    fill_stage(stages + i, K, K_row, V, V_row, i * step, keys, width);
#else
  local Parts parts;
  const int begin = warp() * WARP_KEYS, step = WARPS * WARP_KEYS;
  load_lines(own_keys, KEY_BLOCKS, K, K_row, begin, keys);
#endif
  Rows rows = {{0}};
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    rows.largest[i] = NO_SCORE;
  UNROLLED for (int i = 0; i < CHUNKS * ITEM_ROWS; ++i)
    own_queries[i] = to_factors(own_queries[i]);

  ROLLED for (int first = begin; first < keys; first += step) {
    float biases[MASK_ROWS][ITEM_KEYS];
    Scores scores = {{{0}}};
    load_biases(biases, mask, mask_row, top, queries, first, keys);
#if STAGES
    await_copies(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    fill_stage(stages + stage, K, K_row, V, V_row, first + (STAGES - 1) * step, keys, width);
    stage = stage == STAGES - 1 ? 0 : stage + 1;
    if (top >= queries)
      continue;
    read_keys(own_keys, stages + stage);
    add_scores(scores, own_queries, own_keys);
    weigh(&rows, scores, scale, biases);
    read_values(values, stages + stage);
#else
    load_values(values, V, V_row, first, keys, width);
    add_scores(scores, own_queries, own_keys);
    if (first + step < keys)
      load_lines(own_keys, KEY_BLOCKS, K, K_row, first + step, keys);
    weigh(&rows, scores, scale, biases);
#endif
    add_values(rows.sums, scores, values);
  }

  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
    rows.totals[i] += from_lane(rows.totals[i], 1);
    rows.totals[i] += from_lane(rows.totals[i], 2);
  }
  const Target target = {output,
                         output_row(min(top, queries - 1), queries, heads, VALUE_DEPTH) + left,
                         heads * VALUE_DEPTH,
                         queries - top,
                         width,
                         nan_to_zero};
#if STAGES
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
      store_quad(&target, i, j, quad_of(rows.sums, i, j), rows.totals[i]);
#else
  merge(&target, &rows, &parts);
#endif
}
