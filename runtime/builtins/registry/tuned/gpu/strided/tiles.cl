// Strided products in portable OpenCL C.
//@ tuned: 1
//@ name: tiles
#include "call.h"
#include "../elements.h"
//@ let: unit = 1, is_turned = 0
#include "layout.h"
//@ let: rows = M, columns = N, depth = K, batch = products, may_split = 1
//@ define: LEFT_WIDTH =
//@   K % 4 + left_pitch % 4 + left_head % 4 + left_batch % 4 + A_offset % 4 ? 1 : 4
//@ define: RIGHT_WIDTH =
//@   N % 4 + right_pitch % 4 + right_head % 4 + right_batch % 4 + B_offset % 4 ? 1 : 4
//@ sample: heads = 2, M = 72, N = 136, K = 520, B_row = 1, B_column = K
//@ sample: batch = 2, heads = 3, M = 37, N = 45, K = 70, A_row = 2, A_column = 80, A_head = 0,
//@   B_row = 1, B_column = 71, B_batch = 0
//@ sample: batch = device.compute_units, heads = 2, M = 129, N = 12, K = 8
#include "../matrix_operands.h"
#include "../float_tiles.h"
#include "product.h"
