// C += A * B, for row-major matrices of n x n. n is a multiple of 64.

#ifndef ROWS
#define ROWS 8
#endif

// A work-item has 16 columns of ROWS rows, which suits a CPU's vector registers.
kernel void strips(uint n, global const float *a, global const float *b, global float *c) {
  const size_t column = 16 * get_global_id(0), row = ROWS * get_global_id(1);
  float16 sums[ROWS];
#pragma unroll
  for (int i = 0; i < ROWS; ++i)
    sums[i] = vload16(0, c + (row + i) * n + column);
  for (size_t k = 0; k < n; ++k) {
    const float16 strip = vload16(0, b + k * n + column);
#pragma unroll
    for (int i = 0; i < ROWS; ++i)
      sums[i] += a[(row + i) * n + k] * strip;
  }
#pragma unroll
  for (int i = 0; i < ROWS; ++i)
    vstore16(sums[i], 0, c + (row + i) * n + column);
}

// A group has a tile of 64 x 64 and shares its inputs in local memory, which suits a GPU.
__attribute__((reqd_work_group_size(16, 16, 1))) kernel void
tiles(uint n, global const float *a, global const float *b, global float *c) {
  local float from_a[64][17], from_b[16][64];
  const uint x = get_local_id(0), y = get_local_id(1);
  const size_t column = 64 * get_group_id(0) + x, row = 64 * get_group_id(1) + y;
  float sums[4][4] = {{0}};
  for (size_t start = 0; start < n; start += 16) {
    for (int i = 0; i < 4; ++i) {
      from_a[y + 16 * i][x] = a[(row + 16 * i) * n + start + x];
      from_b[y][x + 16 * i] = b[(start + y) * n + column + 16 * i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
          sums[i][j] += from_a[y + 16 * i][k] * from_b[k][x + 16 * j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      c[(row + 16 * i) * n + column + 16 * j] += sums[i][j];
}
