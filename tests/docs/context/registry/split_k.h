/* The kernels that the tuned file of docs/registry.md launches. */
kernel void pack(global const float *B, global float *packed, uint N, uint K) {
  const size_t column = get_global_id(0), k = get_global_id(1);
  packed[column * K + k] = B[k * N + column];
}

/* A group of 256 work-items makes a tile of 64 by 64. */
kernel void multiply(global const float *A, global const float *packed, global float *partial,
                     uint M, uint N, uint K) {
  const size_t part = get_global_id(2);
  for (size_t i = get_local_id(0); i < 64 * 64; i += 256) {
    const size_t row = get_group_id(1) * 64 + i / 64, column = get_group_id(0) * 64 + i % 64;
    if (WHOLE_TILES || (row < M && column < N)) {
      float sum = 0;
      for (size_t k = part; k < K; k += PARTS)
        sum += A[row * K + k] * packed[column * K + k];
      partial[(part * M + row) * N + column] = sum;
    }
  }
}

kernel void add_parts(global const float *partial, global float *C, uint count) {
  float sum = 0;
  for (size_t part = 0; part < PARTS; ++part)
    sum += partial[part * count + get_global_id(0)];
  C[get_global_id(0)] = sum;
}
