// Chooses among a few tiles for `batch` products of `rows` x `depth` by `depth` x `columns`. If
// may_split, it also chooses into how many parts to cut their sums.
//@ let: best_cycles = 0, best_splits = 1, best_item_rows = 0, best_item_quads = 0, best_down = 0,
//@   best_across = 0, best_slices = 0, best_depth = 0, splits_sum = 0

// 96 x 64, for large products.
//@ let: item_rows = 6, item_quads = 2, down = 16, across = 8, slices = 1, step_depth = 16
#include "tile_cost.h"

// 128 x 32, for few filters.
//@ let: item_rows = 4, item_quads = 2, down = 32, across = 4, slices = 1, step_depth = 16
#include "tile_cost.h"

// 40 x 32, which fills the device with a few hundred rows.
//@ let: item_rows = 5, item_quads = 2, down = 8, across = 4, slices = 8, step_depth = 64
#include "tile_cost.h"

// 16 x 16, for the smallest.
//@ let: item_rows = 4, item_quads = 1, down = 4, across = 4, slices = 16, step_depth = 128
#include "tile_cost.h"

// 64 x 64.
//@ let: item_rows = 4, item_quads = 2, down = 16, across = 8, slices = 1, step_depth = 16
#include "tile_cost.h"
//@ let: splits_sum = 1
#include "tile_cost.h"

//@ define: ITEM_ROWS = best_item_rows, ITEM_QUADS = best_item_quads, ITEMS_DOWN = best_down,
//@   ITEMS_ACROSS = best_across, SLICES = best_slices, TILE_DEPTH = best_depth
//@ let: wanted_parts = best_splits
