// What float_tiles.h does, for halves on NVIDIA's tensor cores. Operands move in packets of 8
// halves: cp.async takes them to a ring of stages in local memory, and ldmatrix on to mma.
//
// A packet of the left operand runs along the depth. So does one of the right if PACK is 8;
// otherwise it runs along the columns.
//@ needs: device.nvidia_sm >= 80
//@ let: is_large = batch * ceil_div(rows, 128) * ceil_div(columns, 128) >= device.compute_units
//@ define: TILE_ROWS = is_large && rows > 64 ? 128 : 64, TILE_COLUMNS = is_large ? 128 : 64
//@ define: WARP_ROWS = TILE_ROWS / 2, WARP_COLUMNS = TILE_ROWS == 128 ? 32 : TILE_COLUMNS / 2
//@ define: TILE_DEPTH = 32, STAGES = 3, CACHE_RIGHT = PACK == 8
//@ define: ITEMS = 32 * TILE_ROWS * TILE_COLUMNS / (WARP_ROWS * WARP_COLUMNS)
//@ let: shortest_span = 256
#include "split.h"

#define ITEM_ROWS (WARP_ROWS / 8)
#define ITEM_QUADS (WARP_COLUMNS / 16)
#define DEPTH_PACKETS (TILE_DEPTH / 8)
#define COLUMN_PACKETS (TILE_COLUMNS / 8)
#define LEFT_PACKETS (TILE_ROWS * DEPTH_PACKETS)
#define RIGHT_PACKETS (TILE_COLUMNS * DEPTH_PACKETS)
#define STAGE_BYTES (16 * (LEFT_PACKETS + RIGHT_PACKETS))
#define LEFT_LOADS (LEFT_PACKETS / ITEMS)
#define RIGHT_LOADS (RIGHT_PACKETS / ITEMS)

typedef struct {
  uint4 packets[STAGES][LEFT_PACKETS + RIGHT_PACKETS];
} Tiles;

INLINE uint lane(void) { return (uint)get_local_id(0) % 32; }

INLINE uint warp_row(void) {
  return (uint)get_local_id(0) / 32 / (TILE_COLUMNS / WARP_COLUMNS) * WARP_ROWS;
}

INLINE uint warp_column(void) {
  return (uint)get_local_id(0) / 32 % (TILE_COLUMNS / WARP_COLUMNS) * WARP_COLUMNS;
}

// Where sums[i][j].x lies in the whole product.
INLINE int row_of(int i) {
  return (int)get_group_id(1) * TILE_ROWS + warp_row() + i * 8 + lane() / 4;
}

INLINE int column_of(int j) {
  return (int)get_group_id(0) * TILE_COLUMNS + warp_column() + j * 16 + (lane() & 1) * 8 +
         (lane() & 2) * 2;
}

// The byte offset of a packet in a tile with `width` packets a line. Lines are permuted so that one
// packet of each of 8 lines, which is what ldmatrix reads at once, covers all the banks.
INLINE uint place(uint line, uint packet, uint width) {
  return 16 * (line * width + (packet ^ (width == 4 ? line / 2 % 4 : line % 8)));
}

// Starts to copy a packet, or to write zeros. A cached one stays in L1 for its next use.
INLINE void copy_packet(uint target, global const half *buffer, int at, bool is_inside,
                        bool is_cached) {
  const ulong source = (ulong)(buffer + (is_inside ? at : 0));
  const uint bytes = is_inside ? 16 : 0;
  if (is_cached)
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"(target), "l"(source), "r"(bytes)
                     : "memory");
  else
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"(target), "l"(source), "r"(bytes)
                     : "memory");
}

// Reads four blocks of 8 x 8, one word of each for a work-item.
INLINE void read_matrices(uint *words, uint source, bool is_transposed) {
  if (is_transposed)
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(source)
                     : "memory");
  else
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(source)
                     : "memory");
}

// Adds 16 x 16 times 16 x 8, of which a work-item holds 4 sums, 4 words and 2 words.
INLINE void multiply_add(float *sums, const uint *left, const uint *right) {
  __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                   : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]),
                     "r"(right[1]));
}

INLINE float swap_with_neighbour(float value) {
  __asm__ volatile("shfl.sync.bfly.b32 %0, %0, 1, 31, 0xffffffff;" : "+f"(value));
  return value;
}

// The line and packet of a tile that a work-item copies in its i-th load.
INLINE uint own_line(int i, uint width) { return (uint)get_local_id(0) / width + i * (ITEMS / width); }
INLINE uint own_packet(uint width) { return (uint)get_local_id(0) % width; }

INLINE void fetch(const Operands *operands, const Column *columns, uint stage, int step,
                  int end) {
  if (step < end) {
    const uint packet = own_packet(DEPTH_PACKETS);
    UNROLLED for (int i = 0; i < LEFT_LOADS; ++i) {
      const int line = own_line(i, DEPTH_PACKETS), k = step + packet * 8;
      const int row = min((int)get_group_id(1) * TILE_ROWS + line, operands->rows - 1);
      copy_packet(stage + place(line, packet, DEPTH_PACKETS), operands->left,
                  row * operands->left_pitch + k, k < end, false);
    }
    UNROLLED for (int i = 0; i < RIGHT_LOADS; ++i) {
      const uint width = PACK == 8 ? DEPTH_PACKETS : COLUMN_PACKETS, line = own_line(i, width);
      const int k = step + (PACK == 8 ? packet * 8 : line);
      int at;
      const bool is_inside = find_right(operands, columns[i], k, &at) & (k < end);
      copy_packet(stage + 16 * LEFT_PACKETS + place(line, own_packet(width), width),
                  operands->right, at, is_inside, CACHE_RIGHT);
    }
  }
  __asm__ volatile("cp.async.commit_group;" : : : "memory");
}

// What a warp multiplies over 16 depths.
typedef struct {
  uint left[WARP_ROWS / 16][4], right[ITEM_QUADS][4];
} Factors;

INLINE void read_factors(Factors *factors, uint stage, int k) {
  UNROLLED for (int i = 0; i < WARP_ROWS / 16; ++i) {
    const uint at = place(warp_row() + lane() % 16, k / 8 + lane() / 16, DEPTH_PACKETS);
    read_matrices(factors->left[i], stage + at + i * 16 * 16 * DEPTH_PACKETS, false);
  }
  UNROLLED for (int j = 0; j < ITEM_QUADS; ++j) {
    const uint at =
        PACK == 8 ? place(warp_column() + lane() / 16 * 8 + lane() % 8, k / 8 + lane() / 8 % 2,
                          DEPTH_PACKETS) +
                        j * 16 * 16 * DEPTH_PACKETS
                  : place(lane() % 16, warp_column() / 8 + j * 2 + lane() / 16, COLUMN_PACKETS) +
                        k * 16 * COLUMN_PACKETS;
    read_matrices(factors->right[j], stage + 16 * LEFT_PACKETS + at, PACK != 8);
  }
}

// Sums over the depths from begin to end. Rows and columns past the edge repeat the last.
INLINE void multiply_tile(const Operands *operands, int begin, int end, local Tiles *tiles,
                          float4 sums[ITEM_ROWS][ITEM_QUADS]) {
  Column columns[RIGHT_LOADS];
  UNROLLED for (int i = 0; i < RIGHT_LOADS; ++i) {
    const int column = (int)get_group_id(0) * TILE_COLUMNS +
                       (PACK == 8 ? own_line(i, DEPTH_PACKETS) : own_packet(COLUMN_PACKETS) * 8);
    const int last = operands->columns - 1;
    columns[i] = find_column(operands, min(column, PACK == 8 ? last : last / 8 * 8));
  }
  float blocks[WARP_ROWS / 16][WARP_COLUMNS / 8][4];
  UNROLLED for (int i = 0; i < WARP_ROWS / 16; ++i)
    UNROLLED for (int j = 0; j < WARP_COLUMNS / 8; ++j)
      blocks[i][j][0] = blocks[i][j][1] = blocks[i][j][2] = blocks[i][j][3] = 0;

  const uint ring = (uint)(size_t)tiles;
  UNROLLED for (int i = 0; i < STAGES; ++i)
    fetch(operands, columns, ring + i * STAGE_BYTES, begin + i * TILE_DEPTH, end);
  __asm__ volatile("cp.async.wait_group %0;" : : "n"(STAGES - 1) : "memory");
  barrier(CLK_LOCAL_MEM_FENCE);
  Factors factors[2];
  uint stage = ring;
  read_factors(&factors[0], stage, 0);
  for (int step = begin; step < end; step += TILE_DEPTH) {
    UNROLLED for (int k = 0; k < TILE_DEPTH; k += 16) {
      // The stage's last factors are in registers, so it can be filled again.
      if (k == TILE_DEPTH - 16) {
        __asm__ volatile("cp.async.wait_group %0;" : : "n"(STAGES - 2) : "memory");
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch(operands, columns, stage, step + STAGES * TILE_DEPTH, end);
        stage = stage == ring + (STAGES - 1) * STAGE_BYTES ? ring : stage + STAGE_BYTES;
      }
      read_factors(&factors[(k / 16 + 1) % 2], stage, (k + 16) % TILE_DEPTH);
      const Factors *ready = &factors[k / 16 % 2];
      UNROLLED for (int i = 0; i < WARP_ROWS / 16; ++i)
        UNROLLED for (int j = 0; j < WARP_COLUMNS / 8; ++j)
          multiply_add(blocks[i][j], ready->left[i], ready->right[j / 2] + j % 2 * 2);
    }
  }

  // mma leaves a work-item pairs of columns. Neighbours trade them, to hold four in a row each.
  const bool is_odd = lane() % 2;
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j) {
      const float *low = blocks[i / 2][2 * j] + i % 2 * 2;
      const float *high = blocks[i / 2][2 * j + 1] + i % 2 * 2;
      const float4 own = (float4)(low[0], low[1], high[0], high[1]);
      const float2 given = is_odd ? own.lo : own.hi;
      const float2 taken = (float2)(swap_with_neighbour(given.x), swap_with_neighbour(given.y));
      sums[i][j] = is_odd ? (float4)(taken, own.hi) : (float4)(own.lo, taken);
    }
}
