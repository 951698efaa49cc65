//@ entry: 1
//@ name: pocl.sgemm.tensor.f16f16f32
//@ summary: C = A B, column-major, from half to float
//@ detail: A is M x K, B is K x N and C is M x N. Products are summed in float, in any order. C is
//@   not read, and is zero when K is.
//@ differs: device.platform == "Portable Computing Language" && device.kind == "gpu",
//@   "PoCL's for CUDA takes its range in warps"
#include "common/gemm.h"

kernel void pocl_sgemm_tensor_f16f16f32(global const half *A, global const half *B, global float *C,
                                        uint M, uint N, uint K) {
  const size_t column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (size_t k = 0; k < K; ++k)
    sum += vload_half(k * M + row, A) * vload_half(column * K + k, B);
  C[column * M + row] = sum;
}
