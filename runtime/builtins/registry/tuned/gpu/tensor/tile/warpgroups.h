// A tile's sums by Hopper's wgmma, which four warps run together, in the background. It reads the
// right operand in local memory. The left comes through registers, to be scaled and rounded there.
//@ name: wgmma
//@ priority: 21
//@ needs: device.nvidia_sm == 90
//@ options: -cl-nv-arch sm_90a
//
// Other products are bound by memory or latency.
//@ let: down = batch * ceil_div(rows, 128), units = device.compute_units
//@ let: pays = columns > 32 && depth >= 32 && 4 * down * ceil_div(columns, 64) >= 3 * units
//@ when: pays && !IS_GATHERED && !HAS_SCALE
//
// Take the width that gives the busiest compute unit least to do. A tile of over 128 columns has its
// unit to itself, so nothing hides its start and end, which count as 32 more packets of depth.
//@ let: work_64 = (64 + 32) * depth * ceil_div(down * ceil_div(columns, 64), units),
//@   work_128 = (128 + 32) * depth * ceil_div(down * ceil_div(columns, 128), units),
//@   work_160 = (160 + 32) * (depth + 32) * ceil_div(down * ceil_div(columns, 160), units),
//@   work_256 = (256 + 32) * (depth + 32) * ceil_div(down * ceil_div(columns, 256), units)
//@ let: least = min(work_64, work_128, work_160, work_256)
//@ define: TILE_ROWS = 128,
//@   TILE_COLUMNS = least == work_128 ? 128 : least == work_64 ? 64 : least == work_160 ? 160 : 256
//@ define: WARP_ROWS = 16, WARP_COLUMNS = TILE_COLUMNS, STEP = 8, SLICES = 1, CACHE_LEFT = 0
//@ define: OVERLAPS = TILE_COLUMNS > 128, STAGES = TILE_COLUMNS == 128 ? 3 : 4
#include "ring.h"

// wgmma names each of its registers. These lists have the blocks after the first.
#define BLOCKS_32(X) X(1) X(2) X(3)
#define BLOCKS_64(X) BLOCKS_32(X) X(4) X(5) X(6) X(7)
#define BLOCKS_96(X) BLOCKS_64(X) X(8) X(9) X(10) X(11)
#define BLOCKS_128(X) BLOCKS_96(X) X(12) X(13) X(14) X(15)
#define BLOCKS_160(X) BLOCKS_128(X) X(16) X(17) X(18) X(19)
#define BLOCKS_192(X) BLOCKS_160(X) X(20) X(21) X(22) X(23)
#define BLOCKS_256(X) BLOCKS_192(X) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
#define BLOCKS_OF(columns, X) BLOCKS_##columns(X)
#define LATER_BLOCKS(columns, X) BLOCKS_OF(columns, X)
#define NAMES(j) "%[a" #j "], %[b" #j "], %[c" #j "], %[d" #j "]"
#define LATER_NAMES(j) ", " NAMES(j)
#define OPERANDS(j)                                                                                \
  [a##j] "+f"(sums[j][0]), [b##j] "+f"(sums[j][1]), [c##j] "+f"(sums[j][2]), [d##j] "+f"(sums[j][3])
#define LATER_OPERANDS(j) , OPERANDS(j)
#if IS_HALF
#define WGMMA_TYPES "k16.f32.f16.f16"
#define WGMMA_FLAGS "1, 1, 1, 0"
#else
#define WGMMA_TYPES "k8.f32.tf32.tf32"
#define WGMMA_FLAGS "1, 1, 1"
#endif

// Describes lines of 128 bytes that are permuted as by `place`, in groups 1024 bytes apart.
INLINE ulong describe(uint address) { return upsample(1u << 30 | 1024 / 16, 1u << 16 | address / 16 % (1 << 14)); }

INLINE void start_product(float sums[BLOCKS_ACROSS][4], const uint *left, ulong right) {
  __asm__ volatile("wgmma.mma_async.sync.aligned.m64n%[n]" WGMMA_TYPES
                   " {" NAMES(0) LATER_BLOCKS(WARP_COLUMNS, LATER_NAMES) "},"
                   " {%[w], %[x], %[y], %[z]}, %[right], " WGMMA_FLAGS ";"
                   : OPERANDS(0) LATER_BLOCKS(WARP_COLUMNS, LATER_OPERANDS)
                   : [w] "r"(left[0]), [x] "r"(left[1]), [y] "r"(left[2]), [z] "r"(left[3]),
                     [right] "l"(right), [n] "n"(WARP_COLUMNS)
                   : "memory");
}

#define await_products(pending)                                                                    \
  __asm__ volatile("wgmma.wait_group.sync.aligned %0;" : : "n"(pending) : "memory")

// Keeps the compiler from moving its own uses of the sums across this point.
INLINE void pin(Sums sums) {
  UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i)
    UNROLLED for (int j = 0; j < BLOCKS_ACROSS; ++j)
      UNROLLED for (int e = 0; e < 4; ++e)
        __asm__ volatile("" : "+f"(sums[i][j][e]) : : "memory");
}

// Starts the products of `count` pairs of packets.
INLINE void start_products(Sums sums, uint stage, int first, int count) {
  uint words[SLICE_PACKETS / 2][BLOCKS_DOWN][4];
  UNROLLED for (int k = 0; k < count; ++k)
    read_left(words[k], stage, first + k);
  const uint right = stage + place(warp_column(), warp_slice() * SLICE_PACKETS, TILE_COLUMNS, STEP);
  __asm__ volatile("wgmma.fence.sync.aligned;" : : : "memory");
  UNROLLED for (int k = 0; k < count; ++k)
    UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i)
      start_product(sums[i], words[k][i],
                   describe(right) + place(0, 2 * (first + k), TILE_COLUMNS, STEP) / 16);
  __asm__ volatile("wgmma.commit_group.sync.aligned;" : : : "memory");
}

// Sums over the whole depth, and leaves the ring free. If OVERLAPS, half of a step's products run on into the next step, which costs a stage.
INLINE void multiply_tile(const Left *left, const Right *right, uint ring, Sums sums) {
  const int pairs = SLICE_PACKETS / 2, ahead = STAGES - 1 - OVERLAPS;
  fetch_first(left, right, ring, ahead);
  clear(sums);
  pin(sums);
  uint stage = ring, free_stage = ring + ahead * STAGE_BYTES;
  ROLLED for (uint step = 0; step < count_steps(right); ++step) {
    await_copies(STAGES - 2 - OVERLAPS);
    __asm__ volatile("fence.proxy.async.shared::cta;" : : : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    start_products(sums, stage, 0, OVERLAPS ? pairs / 2 : pairs);
    fetch(left, right, free_stage, step + ahead);
    if (OVERLAPS) {
      await_products(1);
      start_products(sums, stage, pairs / 2, pairs / 2);
    }
    await_products(OVERLAPS);
    stage = next_stage(stage, ring);
    free_stage = next_stage(free_stage, ring);
  }
  await_products(0);
  pin(sums);
  barrier(CLK_LOCAL_MEM_FENCE);
}
