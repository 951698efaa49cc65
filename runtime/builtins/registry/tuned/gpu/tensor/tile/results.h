// The sums leave through local memory, where slices are added and work-items take whole packets of
// the output. Its lines are the tile's rows, or its columns if IS_PLANAR.

#define LINES (IS_PLANAR ? TILE_COLUMNS : TILE_ROWS)
#define LINE_LENGTH (IS_PLANAR ? TILE_ROWS : TILE_COLUMNS)
#define LINE_PITCH (LINE_LENGTH + (IS_PLANAR ? 4 : 8))

typedef union {
  uchar ring[STAGES * STAGE_BYTES];
  struct {
    float results[SLICES * LINES * LINE_PITCH], biases[TILE_COLUMNS];
  };
} __attribute__((aligned(1024))) Memory;

// The two quads of a packet of 8 lie apart, so that neighbours read neighbouring banks.
INLINE uint result_at(uint line, uint at) {
  return line * LINE_PITCH +
         (RESULT_PACK == 8 ? at / 4 % 2 * (LINE_LENGTH / 2 + 4) + at / 8 * 4 + at % 4 : at);
}

INLINE void share_sums(local Memory *memory, Sums sums) {
  const uint row = block_row(0) + lane() / 4, column = warp_column() + lane() % 4 * 2;
  local float *own = memory->results + warp_slice() * LINES * LINE_PITCH +
                     (IS_PLANAR ? result_at(column, row) : result_at(row, column));
  UNROLLED for (int i = 0; i < 2 * BLOCKS_DOWN; ++i)
    UNROLLED for (int j = 0; j < BLOCKS_ACROSS; ++j) {
      const float *pair = sums[i / 2][j] + i % 2 * 2;
      const uint down = i / 2 * WARPS_DOWN * 16 + i % 2 * 8;
      if (IS_PLANAR) {
        own[result_at(8 * j, down)] = pair[0];
        own[result_at(8 * j + 1, down)] = pair[1];
      } else
        *(local float2 *)(own + result_at(down, 8 * j)) = (float2)(pair[0], pair[1]);
    }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE float read_result(local const Memory *memory, uint line, uint at) {
  float sum = memory->results[result_at(line, at)];
  UNROLLED for (int slice = 1; slice < SLICES; ++slice)
    sum += memory->results[result_at(slice * LINES + line, at)];
  return sum;
}

INLINE void read_results(float *values, local const Memory *memory, uint line, uint packet) {
  UNROLLED for (int e = 0; e < RESULT_PACK; e += 4) {
    local const float4 *quad =
        (local const float4 *)(memory->results + result_at(line, e) + 4 * packet);
    float4 sum = *quad;
    UNROLLED for (int slice = 1; slice < SLICES; ++slice)
      sum += quad[slice * LINES * LINE_PITCH / 4];
    values[e] = sum.x, values[e + 1] = sum.y, values[e + 2] = sum.z, values[e + 3] = sum.w;
  }
}
