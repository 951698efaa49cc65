//@ tuned: 1
//@ serves: pocl.dnn.conv2d.nchw.f16
#include "nchw.h"
#include "tile/warpgroups.h"
//
#include "nchw_kernels.h"
