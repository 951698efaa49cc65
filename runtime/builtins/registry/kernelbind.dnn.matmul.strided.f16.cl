//@ entry: 1
//@ name: kernelbind.dnn.matmul.strided.f16
//@ summary: A batch of products of matrices with any strides, on halves

#define NAME kernelbind_dnn_matmul_strided_f16
#define HALVES
#include "common/matmul_strided.h"
