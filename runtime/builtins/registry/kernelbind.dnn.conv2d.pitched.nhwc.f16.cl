//@ entry: 1
//@ name: kernelbind.dnn.conv2d.pitched.nhwc.f16
//@ summary: A layer of a network, with channels last at any pitch, on halves

#define NAME kernelbind_dnn_conv2d_pitched_nhwc_f16
#define HALVES
#include "common/conv2d_pitched.h"
