// A tile's sums by mma, which each warp runs alone, on factors in its registers.
//@ name: mma
//@ priority: 20
//
// A product with a tile of 128 rows for each compute unit takes those. The widest needs more local
// memory than the driver reports, which only Hopper is known to give.
//@ let: units = device.compute_units, narrow = columns <= 16 ? 16 : columns <= 32 ? 32 : 64
//@ let: is_tall = batch * ceil_div(rows, 128) * ceil_div(columns, narrow) >= units
//@ let: is_wide = device.nvidia_sm == 90 && columns > 64 && depth >= 32 && !IS_GATHERED &&
//@   !HAS_SCALE && batch * ceil_div(rows, 128) * ceil_div(columns, 128) >= units
//@ let: room = is_wide ? 96 << 10 : 48 << 10
//
// A smaller product lasts as long as the busiest unit loads its operands, so take the tile with
// which that loads least. Its warps then split the depth.
//@ let: load_64x64 = 128 * ceil_div(batch * ceil_div(rows, 64) * ceil_div(columns, 64), units),
//@   load_64x32 = 96 * ceil_div(batch * ceil_div(rows, 64) * ceil_div(columns, 32), units),
//@   load_32x32 = 64 * ceil_div(batch * ceil_div(rows, 32) * ceil_div(columns, 32), units),
//@   load_16x16 = 32 * ceil_div(batch * ceil_div(rows, 16) * ceil_div(columns, 16), units)
//@ let: least = min(load_64x64, load_64x32, load_32x32,
//@   depth < 64 || IS_LEFT_TRANSPOSED ? load_32x32 : load_16x16)
//@ define: TILE_ROWS = is_tall ? 128 : least == min(load_64x64, load_64x32) ? 64 :
//@   least == load_32x32 ? 32 : 16
//@ define: TILE_COLUMNS = is_wide ? 128 : is_tall ? narrow : least == load_64x64 ? 64 :
//@   min(TILE_ROWS, 32)
//
// A short sum is mostly loads and stores, for which more and smaller warps are better.
//@ define: WARP_ROWS = TILE_COLUMNS >= 128 ? 64 : TILE_ROWS >= 64 ? 32 : 16,
//@   WARP_COLUMNS = min(TILE_COLUMNS, TILE_ROWS >= 128 && depth > 16 ? 64 : 32)
//
// The longest step that leaves room for three stages.
//@ let: packets_each = room / (16 * (TILE_COLUMNS + (1 + HAS_SCALE) * TILE_ROWS))
//@ define: STEP = packets_each >= 96 ? 32 : packets_each >= 48 ? 16 : packets_each >= 24 ? 8 : 4
//@ define: SLICES = TILE_ROWS >= 128 ? 1 : STEP / 4,
//@   STAGES = min(TILE_ROWS >= 128 ? 3 : 4, packets_each / STEP)
// With few columns most loads are of windows, which overlap.
//@ define: CACHE_LEFT = TILE_COLUMNS <= 32
#include "ring.h"

// What a warp multiplies over two packets of depth.
typedef struct {
  uint left[BLOCKS_DOWN][4], right[BLOCKS_ACROSS / 2][4];
} Factors;

INLINE void read_factors(Factors *factors, uint stage, int k) {
  read_left(factors->left, stage, k);
  const uint at = place(warp_column() + lane() / 16 * 8 + lane() % 8,
                        warp_slice() * SLICE_PACKETS + 2 * k + lane() / 8 % 2, TILE_COLUMNS, STEP);
  UNROLLED for (int j = 0; j < BLOCKS_ACROSS / 2; ++j)
    read_blocks(factors->right[j], stage + at + place(16 * j, 0, TILE_COLUMNS, STEP), false);
}

// Sums over the whole depth, and leaves the ring free.
INLINE void multiply_tile(const Left *left, const Right *right, uint ring, Sums sums) {
  const int pairs = SLICE_PACKETS / 2;
  fetch_first(left, right, ring, STAGES);
  clear(sums);
  await_copies(STAGES - 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  Factors factors[2];
  uint stage = ring;
  read_factors(&factors[0], stage, 0);
  ROLLED for (uint step = 0; step < count_steps(right); ++step)
    UNROLLED for (int k = 0; k < pairs; ++k) {
      // The stage's last factors are in registers, so it can be filled again.
      if (k == pairs - 1) {
        await_copies(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch(left, right, stage, step + STAGES);
        stage = next_stage(stage, ring);
      }
      read_factors(&factors[(k + 1) % 2], stage, (k + 1) % pairs);
      const Factors *ready = &factors[k % 2];
      UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i)
        UNROLLED for (int j = 0; j < BLOCKS_ACROSS; ++j)
          multiply_add(sums[i][j], ready->left[i], ready->right[j / 2] + j % 2 * 2);
    }
  barrier(CLK_LOCAL_MEM_FENCE);
}
