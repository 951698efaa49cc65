// Both sgemm entries as row-major products: the column-major C = A B is the row-major C' = B' A'.
//@ suits: device.kind == "gpu"
//@ when: min(M, N, K) > 0 && max(M + 7, N + 7, K + 7) < 1 << 30
//@ when: max((M + 7) * (K + 7), (N + 7) * (K + 7), M * N) < 2000000000
//@ define: IS_HALF = type(A) == "half"
//@ let: rows = IS_HALF ? N : M, columns = IS_HALF ? M : N, depth = K, batch = 1, may_split = 1
//@ sample: M = 72, N = 136, K = 520
//@ sample: M = 70, N = 33, K = 1031
//@ sample: M = 2200, N = 2104, K = 40
//@ sample: M = 2101, N = 2203, K = 21
#include "elements.h"
#include "matrix_operands.h"
