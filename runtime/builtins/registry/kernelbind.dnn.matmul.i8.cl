//@ entry: 1
//@ name: kernelbind.dnn.matmul.i8
//@ summary: A batch of quantised products, with any zero points
//@ detail: The layout is that of kernelbind.dnn.matmul.f32. B_zero and multiplier have a value for
//@   each column.
#include "common/batched.h"
#include "common/requantize.h"
//@ length: B_zero = N, multiplier = N
//@ usual: A_zero = random(0, 99), C_zero = random(0, 99), A_unsigned = random(0, 1),
//@   B_unsigned = random(0, 1), C_unsigned = random(0, 1)
//@ data: B_zero = random(0, 99)

kernel void kernelbind_dnn_matmul_i8(global const char *A, global const char *B,
                                     global const int *B_zero, global const float *multiplier,
                                     global char *C, int batch, int M, int N, int K, int A_step,
                                     int B_step, int A_zero, int C_zero, int A_unsigned,
                                     int B_unsigned, int C_unsigned) {
  const size_t column = get_global_id(0), row = get_global_id(1), product = get_global_id(2);
  A += product * A_step + row * K;
  B += product * B_step + column;
  uint sum = 0;
  for (size_t k = 0; k < K; ++k)
    sum += ((uint)widen(A[k], A_unsigned) - A_zero) *
           ((uint)widen(B[k * N], B_unsigned) - B_zero[column]);
  C[(product * M + row) * N + column] = requantize(sum, multiplier[column], C_zero, C_unsigned);
}
