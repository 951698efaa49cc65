//@ entry: 1
//@ name: kernelbind.dnn.matmul.f32
//@ summary: A batch of products C = A B, row-major
//@ detail: Each is as in pocl.sgemm.local.f32. A_step and B_step elements lie between the starts of
//@   one product's operands and the next's.
#include "common/batched.h"
//@ tolerance: absolute = 1e-6 * K

kernel void kernelbind_dnn_matmul_f32(global const float *A, global const float *B, global float *C,
                                      int batch, int M, int N, int K, int A_step, int B_step) {
  const size_t column = get_global_id(0), row = get_global_id(1), product = get_global_id(2);
  A += product * A_step + row * K;
  B += product * B_step + column;
  float sum = 0;
  for (size_t k = 0; k < K; ++k)
    sum += A[k] * B[k * N];
  C[(product * M + row) * N + column] = sum;
}
