// Fills the stages from the operands. Depths past the end are zeros.
#include "layout.h"
//
#include "geometry.h"
#if IS_LEFT_TRANSPOSED
#include "planes.h"
#else
#include "windows.h"
#endif

// The tile's columns of a matrix with `depth` packets for each. Those past the last repeat it.
typedef struct {
  global const uint4 *matrix;
  uint depth, starts[LOADS(TILE_COLUMNS, STEP)];
} Right;

INLINE Right find_right(global const uint4 *matrix, uint first, uint columns, uint depth) {
  Right right = {matrix, depth};
  UNROLLED for (int i = 0; i < LOADS(TILE_COLUMNS, STEP); ++i)
    right.starts[i] = min(first + own_line(i, STEP), columns - 1) * depth;
  return right;
}

INLINE void fetch_right(const Right *right, uint target, uint step) {
  const uint packet = step * STEP + own_packet(STEP);
  UNROLLED for (int i = 0; i < LOADS(TILE_COLUMNS, STEP); ++i)
    if (has_line(i, TILE_COLUMNS, STEP))
      copy_packet(target + own_place(i, TILE_COLUMNS, STEP),
                  element_at(right->matrix, right->starts[i] + packet, 16), packet < right->depth, false);
}

INLINE uint count_steps(const Right *right) { return (right->depth + STEP - 1) / STEP; }

INLINE uint next_stage(uint stage, uint ring) {
  return stage == ring + (STAGES - 1) * STAGE_BYTES ? ring : stage + STAGE_BYTES;
}

INLINE void fetch(const Left *left, const Right *right, uint stage, uint step) {
  if (step < count_steps(right)) {
    fetch_right(right, stage, step);
    fetch_left(left, stage + RIGHT_BYTES, step);
  }
  end_copies();
}

INLINE void fetch_first(const Left *left, const Right *right, uint ring, uint steps) {
  ROLLED for (uint step = 0; step < steps; ++step)
    fetch(left, right, ring + step * STAGE_BYTES, step);
}

INLINE void clear(Sums sums) {
  UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i)
    UNROLLED for (int j = 0; j < BLOCKS_ACROSS; ++j)
      sums[i][j][0] = sums[i][j][1] = sums[i][j][2] = sums[i][j][3] = 0;
}
