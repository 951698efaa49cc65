// A work-group's tile of the product of `left` (rows x depth) and `right` (columns x depth). Both
// pass through a ring of STAGES in local memory, STEP packets of depth at a time. A warp sums
// WARP_ROWS x WARP_COLUMNS of the tile over one of the SLICES of each step.
//
// These kernels have run only in an emulator. Once they have passed on a GPU, they suit GPUs.
//@ suits: 0
//@ define: ITEMS = 32 * SLICES * TILE_ROWS * TILE_COLUMNS / (WARP_ROWS * WARP_COLUMNS)
//@ let: work_items = ITEMS * ceil_div(rows, TILE_ROWS) * ceil_div(columns, TILE_COLUMNS)
#include "tuned/gpu/tensor/instructions.h"

#define WARPS_DOWN (TILE_ROWS / WARP_ROWS)
#define WARPS_ACROSS (TILE_COLUMNS / WARP_COLUMNS)
#define BLOCKS_DOWN (WARP_ROWS / 16)
#define BLOCKS_ACROSS (WARP_COLUMNS / 8)
#define SLICE_PACKETS (STEP / SLICES)
#define LEFT_BYTES (16 * STEP * TILE_ROWS)
#define RIGHT_BYTES (16 * STEP * TILE_COLUMNS)
// A stage holds right, left and, if HAS_SCALE, a factor for each element of left.
#define STAGE_BYTES (RIGHT_BYTES + (1 + HAS_SCALE) * LEFT_BYTES)

// Blocks of 16 x 8, of which a work-item holds columns 2 (lane % 4) and the next, in rows lane / 4
// and 8 below.
typedef float Sums[BLOCKS_DOWN][BLOCKS_ACROSS][4];

INLINE uint item(void) {
  const uint id = get_local_id(0);
  __builtin_assume(id < ITEMS);
  return id;
}

INLINE uint lane(void) { return item() % 32; }
INLINE uint block_row(int i) { return (item() / 32 % WARPS_DOWN + i * WARPS_DOWN) * 16; }
INLINE uint warp_column(void) { return item() / 32 / WARPS_DOWN % WARPS_ACROSS * WARP_COLUMNS; }
INLINE uint warp_slice(void) { return item() / (ITEMS / SLICES); }

// The byte offset of a packet in a tile of `lines` x `width` packets. Packets are permuted so that
// one of each of 8 lines, which tensor cores read at once, covers all the banks. A wide tile is cut
// into slabs of 8 packets.
INLINE uint place(uint line, uint packet, uint lines, uint width) {
  return 16 * (width == 4 ? line * 4 + (packet ^ line / 2 % 4)
                          : (packet / 8 * lines + line) * 8 + (packet % 8 ^ line % 8));
}

// A work-item copies the same packet of every (ITEMS / width)-th line.
#define LOADS(lines, width) (((lines) * (width) + ITEMS - 1) / ITEMS)
INLINE uint own_line(int i, uint width) { return item() / width + i * (ITEMS / width); }
INLINE uint own_packet(uint width) { return item() % width; }

INLINE bool has_line(int i, uint lines, uint width) {
  return (i + 1) * ITEMS <= lines * width || own_line(i, width) < lines;
}

INLINE uint own_place(int i, uint lines, uint width) {
  return ITEMS / width % 8 == 0 ? place(own_line(0, width), own_packet(width), lines, width) +
                                      place(i * (ITEMS / width), 0, lines, width)
                                : place(own_line(i, width), own_packet(width), lines, width);
}

// The first column and row of this work-group's tile. Neighbours share their rows.
INLINE uint2 tile_corner(uint columns) {
  const uint across = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS, tile = get_group_id(0);
  return (uint2)(tile % across * TILE_COLUMNS, tile / across * TILE_ROWS);
}

// The warp's factors from the left operand, for the k-th pair of packets in its slice.
INLINE void read_left(uint words[BLOCKS_DOWN][4], uint stage, int k) {
  const uint packet = warp_slice() * SLICE_PACKETS + 2 * k;
  UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i) {
    const uint at = stage + RIGHT_BYTES +
                    (IS_LEFT_TRANSPOSED
                         ? place(8 * packet + lane() / 16 * 8 + lane() % 8,
                                 block_row(i) / 8 + lane() / 8 % 2, 8 * STEP, TILE_ROWS / 8)
                         : place(block_row(0) + lane() % 16, packet + lane() / 16, TILE_ROWS, STEP) +
                               place(i * WARPS_DOWN * 16, 0, TILE_ROWS, STEP));
    uint scales[4];
    read_blocks(words[i], at, IS_LEFT_TRANSPOSED);
    if (HAS_SCALE)
      read_blocks(scales, at + LEFT_BYTES, IS_LEFT_TRANSPOSED);
    UNROLLED for (int w = 0; w < 4; ++w) {
      const uint word = HAS_SCALE ? multiply_words(words[i][w], scales[w]) : words[i][w];
      words[i][w] = IS_HALF ? word : round_to_tf32(word);
    }
  }
}
