//@ entry: 1
//@ name: kernelbind.dnn.conv2d.fused.nhwc.f32
//@ summary: 2-D convolution with bias, residual and activation, with channels last

#define NAME kernelbind_dnn_conv2d_fused_nhwc_f32
#define AT(n, c, y, x, channels, height, width) \
  ((((n) * (height) + (y)) * (width) + (x)) * (channels) + (c))
#include "common/conv2d_fused.h"
