//@ entry: 1
//@ name: kernelbind.dnn.conv2d.pitched.nhwc.f32
//@ summary: A layer of a network, with channels last at any pitch

#define NAME kernelbind_dnn_conv2d_pitched_nhwc_f32
#include "common/conv2d_pitched.h"
