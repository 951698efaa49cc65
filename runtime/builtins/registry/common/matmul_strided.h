// kernelbind.dnn.matmul.strided.
//@ detail: There are batch x heads products, and output is batch x heads x M x N with no gaps. For
//@   product (b, h), A's element (m, k) is at A_offset + b * A_batch + h * A_head + m * A_row + k *
//@   A_column, and likewise B's element (k, n). So an operand may be transposed, or shared by the
//@   products. output = scale * A B.
#include "real.h"
#include "tf32.h"
//@ require: min(batch, heads, M, N, K) > 0, "sizes must be positive"
//@ require: min(A_offset, A_batch, A_head, A_row, A_column, B_offset, B_batch, B_head, B_row,
//@   B_column) >= 0, "offsets and strides must not be negative"
//@ range: N, M, batch * heads
//@ length: A = A_offset + (batch - 1) * A_batch + (heads - 1) * A_head + (M - 1) * A_row +
//@   (K - 1) * A_column + 1
//@ length: B = B_offset + (batch - 1) * B_batch + (heads - 1) * B_head + (K - 1) * B_row +
//@   (N - 1) * B_column + 1
//@ length: output = batch * heads * M * N
//@ tolerance: absolute = 1e-6 * K + is_rounded * (3e-3 + 5e-5 * K),
//@   relative = is_rounded ? 1.0 / 512 : 1e-6
//@ usual: batch = 1, heads = 1, scale = 1.0, A_offset = 0, A_column = 1, A_row = K, A_head = M * K,
//@   A_batch = heads * M * K, B_offset = 0, B_column = 1, B_row = N, B_head = K * N,
//@   B_batch = heads * K * N
//@ sample: M = 1, N = 1, K = 1
//@ sample: batch = 2, heads = 3, M = random(2, 40), N = random(2, 40), K = random(2, 40)
//@ sample: batch = 2, M = 5, N = 16, K = 9, A_batch = 0, A_offset = 3, scale = -0.5
//@ sample: heads = 2, M = 70, N = 33, K = 24, B_row = 1, B_column = 48, B_head = 24
//@ sample: heads = 2, M = 19, N = 72, K = 67, A_row = 1, A_column = 19, B_offset = 8
//@ sample: batch = 2, heads = 3, M = 35, N = 1, K = 1, A_batch = 0, A_head = 0, A_column = 2,
//@   B_column = 2

kernel void NAME(global const REAL *A, global const REAL *B, global REAL *output, int batch,
                 int heads, int M, int N, int K, int A_offset, int A_batch, int A_head, int A_row,
                 int A_column, int B_offset, int B_batch, int B_head, int B_row, int B_column,
                 float scale, int allow_tf32) {
  const size_t n = get_global_id(0), m = get_global_id(1), product = get_global_id(2);
  A += A_offset + product / heads * A_batch + product % heads * A_head + m * A_row;
  B += B_offset + product / heads * B_batch + product % heads * B_head + n * B_column;
  float sum = 0;
  for (size_t k = 0; k < K; ++k)
    sum += LOAD(k * A_column, A) * LOAD(k * B_row, B);
  STORE(scale * sum, (product * M + m) * N + n, output);
}
