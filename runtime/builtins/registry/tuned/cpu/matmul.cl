//@ tuned: 1
//@ name: cpu_panels
//@ serves: kernelbind.dnn.matmul.f32
//@ let: products = batch
#include "panels.h"
//@ pass: multiply(A, B, C, 1, M, N, K, 0, A_step, 0, K, 1, 0, B_step, 0, N, 1, 1.0, panels)
//@   global(panel_parts, row_parts) local(1, 1)
