//@ entry: 1
//@ name: kernelbind.dnn.matmul.strided.f32
//@ summary: A batch of products of matrices with any strides

#define NAME kernelbind_dnn_matmul_strided_f32
#include "common/matmul_strided.h"
