//@ entry: 1
//@ name: pocl.dnn.conv2d.nchw.f32
//@ summary: 2-D convolution with groups, strides and dilation
//@ tolerance: absolute = 1e-5 + 2e-6 * terms

#define NAME pocl_dnn_conv2d_nchw_f32
#define REAL float
#define LOAD(index, buffer) buffer[index]
#define STORE(value, index, buffer) buffer[index] = (value)
#include "common/conv2d.h"
