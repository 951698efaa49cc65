// Row-major products with no gaps, by the kernels of the strided ones.
//@ tuned: 1
//@ name: tiles
//@ serves: kernelbind.dnn.matmul.f32
//@ suits: device.kind == "gpu"
//@ when: max(length(A), length(B), length(C)) < 2000000000
//@ when: M * N >= 256 || batch <= 4 * device.compute_units
//@ let: rows = M, columns = N, depth = K, may_split = 1
//@ define: IS_HALF = 0
//@ define: LEFT_WIDTH = K % 4 + A_step % 4 ? 1 : 4, RIGHT_WIDTH = N % 4 + B_step % 4 ? 1 : 4
#include "../elements.h"
#include "../matrix_operands.h"
#include "../float_tiles.h"
//@ scratch: partial = parts > 1 ? 4 * parts * length(C) : 0
//@ pass: multiply(A, null, B, null, C, partial, 1, M, N, K, 0, A_step, 0, K, 0, B_step, 0, N, 1.0,
//@   span, parts) global(tiles_across * ITEMS, tiles_down, batch * parts) local(ITEMS, 1, 1)
//@ pass: add_parts(partial, C, length(C), parts, 1.0) global(round_up(length(C), 256)) local(256)
//@   if(parts > 1)
//@ sample: batch = 2, M = 72, N = 136, K = 520, B_step = 0
//@ sample: batch = 2 * device.compute_units, M = 129, N = 12, K = 8, A_step = M * K + 1
#include "product.h"
