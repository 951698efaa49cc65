//@ tuned: 1
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.f16, kernelbind.dnn.conv2d.pitched.nhwc.f32
#include "nhwc.h"
#include "tile/warps.h"
//
#include "nhwc_kernels.h"
