//@ tuned: 1
//@ name: tiles
//@ serves: pocl.sgemm.local.f32, pocl.sgemm.tensor.f16f16f32
#include "sgemm_shape.h"
//@ define: LEFT_WIDTH = depth % 4 == 0 ? 4 : 1, RIGHT_WIDTH = columns % 4 == 0 ? 4 : 1
#include "float_tiles.h"
//@ scratch: partial = parts > 1 ? 4 * parts * M * N : 0
//@ pass: multiply(A, B, C, M, N, K, K, N, span, 1)
//@   global(tiles_across * ITEMS, tiles_down, 1) local(ITEMS, 1, 1) if(!IS_HALF && parts == 1)
//@ pass: multiply(A, B, partial, M, N, K, K, N, span, parts)
//@   global(tiles_across * ITEMS, tiles_down, parts) local(ITEMS, 1, 1) if(!IS_HALF && parts > 1)
//@ pass: multiply(B, A, C, N, M, K, K, M, span, 1)
//@   global(tiles_across * ITEMS, tiles_down, 1) local(ITEMS, 1, 1) if(IS_HALF && parts == 1)
//@ pass: multiply(B, A, partial, N, M, K, K, M, span, parts)
//@   global(tiles_across * ITEMS, tiles_down, parts) local(ITEMS, 1, 1) if(IS_HALF && parts > 1)
//@ pass: add_parts(partial, C, M * N, parts) global(round_up(M * N, 256)) local(256) if(parts > 1)
#include "matrix_product.h"
