// Chooses the tile for `batch` products of `rows` x `depth` by `depth` x `columns`.
//@ let: work = batch * rows * columns / device.compute_units
//@ let: size = work >= 16384 ? 3 : work >= 4096 ? 2 : work >= 768 ? 1 : 0
//@ define: ITEM_ROWS = size >= 2 ? 8 : 4, ITEM_QUADS = size == 0 ? 1 : 2,
//@   ITEMS_DOWN = size == 3 ? 16 : size == 0 ? 4 : 8, ITEMS_ACROSS = size >= 2 ? 8 : 4,
//@   SLICES = size == 3 ? 1 : size == 2 ? 2 : size == 1 ? 4 : 8,
//@   TILE_DEPTH = size >= 2 ? 16 : size == 1 ? 32 : 64
//@ let: wanted_parts = 1
