//@ entry: 1
//@ name: kernelbind.dnn.conv2d.fused.nchw.f32
//@ summary: 2-D convolution with bias, residual and activation

#define NAME kernelbind_dnn_conv2d_fused_nchw_f32
#define AT(n, c, y, x, channels, height, width) \
  ((((n) * (channels) + (c)) * (height) + (y)) * (width) + (x))
#include "common/conv2d_fused.h"
