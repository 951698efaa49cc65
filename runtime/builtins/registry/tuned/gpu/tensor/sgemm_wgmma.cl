//@ tuned: 1
//@ serves: pocl.sgemm.tensor.f16f16f32
#include "sgemm.h"
#include "tile/warpgroups.h"
//
#include "nchw_kernels.h"
