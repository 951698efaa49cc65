//@ tuned: 1
//@ name: cpu_panels
//@ serves: kernelbind.dnn.matmul.strided.f32
//@ let: products = batch * heads
#include "panels.h"
//@ pass: multiply(A, B, output, heads, M, N, K, A_offset, A_batch, A_head, A_row, A_column,
//@   B_offset, B_batch, B_head, B_row, B_column, scale, panels)
//@   global(panel_parts, row_parts) local(1, 1)
//@ sample: M = 4, N = 3, K = 1025, scale = 0.5
