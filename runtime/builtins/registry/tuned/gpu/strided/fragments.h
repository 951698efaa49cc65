// A warp's WARP_ROWS x WARP_COLUMNS sums on tensor cores, from operands that each work-item loads
// for itself in packets of 16 bytes. mma wants other elements than a packet holds. But a sum may
// take its terms in any order, and columns may be renamed, so nothing moves between work-items.
// instructions.h comes first.
//
// A warp is 8 teams of 4 members. A team holds one row in each 8. Of an operand that runs along the
// depth, a member loads one packet in each 4. Of one that runs along the columns, a team loads one
// run of RUN elements in each 8, and the run's elements go to RUN different blocks of sums.

#define RUN (IS_HALF && WARP_COLUMNS % 64 == 0 ? 8 : 4)
#define RUNS (WARP_COLUMNS / (8 * RUN))
#define BLOCKS_DOWN (WARP_ROWS / 16)
#define ITEM_ROWS (WARP_ROWS / 8)
#define ITEM_QUADS (WARP_COLUMNS / 16)

typedef float Sums[BLOCKS_DOWN][WARP_COLUMNS / 8][4];

INLINE int warp(void) { return (uint)get_local_id(0) / 32; }
INLINE int team(void) { return (uint)get_local_id(0) % 32 / 4; }
INLINE int member(void) { return (uint)get_local_id(0) % 4; }

INLINE uint4 load_packet(global const ELEMENT *source, bool is_inside) {
  return is_inside ? *(global const uint4 *)source : (uint4)0;
}

INLINE uint4 load_run(global const ELEMENT *source, bool is_inside) {
  if (RUN == PACK)
    return load_packet(source, is_inside);
  return (uint4)(is_inside ? *(global const uint2 *)source : (uint2)0, 0, 0);
}

INLINE uint word(uint4 words, int index) {
  return index == 0 ? words.x : index == 1 ? words.y : index == 2 ? words.z : words.w;
}

INLINE uint4 to_factors(uint4 words) {
  return IS_HALF ? words
                 : (uint4)(round_to_tf32(words.x), round_to_tf32(words.y), round_to_tf32(words.z),
                           round_to_tf32(words.w));
}

// The left factors that lie in one half of the packets of two rows.
INLINE uint4 half_of(const uint4 *rows, int which) {
  return which ? (uint4)(rows[0].z, rows[1].z, rows[0].w, rows[1].w)
               : (uint4)(rows[0].x, rows[1].x, rows[0].y, rows[1].y);
}

INLINE void add_block(float *sums, uint4 left, uint2 right) {
  const uint left_words[4] = {left.x, left.y, left.z, left.w}, right_words[2] = {right.x, right.y};
  multiply_add(sums, left_words, right_words);
}

// Adds to a block the product of two rows' packets and a column's.
INLINE void add_packets(float *sums, const uint4 *rows, uint4 column) {
  add_block(sums, half_of(rows, 0), column.lo);
  add_block(sums, half_of(rows, 1), column.hi);
}

// The halves at `index` in two runs, as one word.
INLINE uint pair_of(uint4 first, uint4 second, int index) {
  uint pair;
  __asm__("prmt.b32 %0, %1, %2, %3;"
          : "=r"(pair)
          : "r"(word(first, index / 2)), "r"(word(second, index / 2)),
            "r"(index % 2 ? 0x7632 : 0x5410));
  return pair;
}

// Adds the product of left factors and the PACK / 2 lines that are at their depths.
INLINE void add_lines(Sums sums, const uint4 *left, uint4 lines[][RUNS]) {
  UNROLLED for (int j = 0; j < WARP_COLUMNS / 8; ++j) {
    const int run = j / RUN, index = j % RUN;
#if IS_HALF
    const uint2 right = (uint2)(pair_of(lines[0][run], lines[1][run], index),
                                pair_of(lines[2][run], lines[3][run], index));
#else
    const uint2 right = (uint2)(round_to_tf32(word(lines[0][run], index)),
                                round_to_tf32(word(lines[1][run], index)));
#endif
    UNROLLED for (int i = 0; i < BLOCKS_DOWN; ++i)
      add_block(sums[i][j], left[i], right);
  }
}

// The column, within the warp, that a team gives to block j.
INLINE int block_column(int j) { return j / RUN * 8 * RUN + team() * RUN + j % RUN; }

// A work-item's j-th four neighbouring sums in its i-th row, and their column within the warp.
INLINE float4 quad_of(Sums sums, int i, int j) {
  const int block = j / (RUN / 2) * RUN + j * 4 % RUN, at = i % 2 * 2 + j * 4 / RUN % 2;
  return (float4)(sums[i / 2][block][at], sums[i / 2][block + 1][at], sums[i / 2][block + 2][at],
                  sums[i / 2][block + 3][at]);
}

INLINE int quad_column(uint j) {
  return j / (RUN / 2) * 8 * RUN + member() * 2 * RUN + j % (RUN / 2) * 4;
}
