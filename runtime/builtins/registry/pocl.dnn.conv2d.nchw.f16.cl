//@ entry: 1
//@ name: pocl.dnn.conv2d.nchw.f16
//@ summary: 2-D convolution of halves, summed in float and rounded once, to nearest even
//@ tolerance: absolute = 1e-5 + 2e-6 * terms, relative = 1.0 / 1024

#define NAME pocl_dnn_conv2d_nchw_f16
#define REAL half
#define LOAD vload_half
#define STORE vstore_half_rte
#include "common/conv2d.h"
