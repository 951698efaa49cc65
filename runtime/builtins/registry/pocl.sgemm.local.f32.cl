//@ entry: 1
//@ name: pocl.sgemm.local.f32
//@ summary: C = A B, row-major
//@ detail: A is M x K, B is K x N and C is M x N. Products are summed in float, in any order, with
//@   or without fused multiply-adds. C is not read, and is zero when K is.
//@ differs: device.platform == "Portable Computing Language" && device.kind == "gpu",
//@   "PoCL's for CUDA needs groups of 16 x 16, and drops the last K % 16 products"
#include "common/gemm.h"

kernel void pocl_sgemm_local_f32(global const float *A, global const float *B, global float *C,
                                 uint M, uint N, uint K) {
  const size_t column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (size_t k = 0; k < K; ++k)
    sum += A[row * K + k] * B[k * N + column];
  C[row * N + column] = sum;
}
