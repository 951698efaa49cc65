// Operands whose columns are not whole packets of 8 halves are first copied with padding.
//@ tuned: 1
//@ name: tensor_cores
//@ serves: pocl.sgemm.tensor.f16f16f32
//@ priority: 10
#include "sgemm_shape.h"
//@ let: pitch_a = round_up(M, 8), pitch_b = round_up(K, 8), pads = pitch_a != M || pitch_b != K
#include "tensor_tiles.h"
//@ scratch: padded_a = pads * 2 * K * pitch_a, padded_b = pads * 2 * N * pitch_b,
//@   partial = parts > 1 ? 4 * parts * M * N : 0
//@ pass: pad(A, padded_a, M, K * pitch_a / 8)
//@   global(round_up(K * pitch_a / 8, 256)) local(256) if(pads)
//@ pass: pad(B, padded_b, K, N * pitch_b / 8)
//@   global(round_up(N * pitch_b / 8, 256)) local(256) if(pads)
//@ pass: multiply(B, A, C, N, M, K, K, M, span, 1)
//@   global(tiles_across * ITEMS, tiles_down, 1) local(ITEMS, 1, 1) if(!pads && parts == 1)
//@ pass: multiply(B, A, partial, N, M, K, K, M, span, parts)
//@   global(tiles_across * ITEMS, tiles_down, parts) local(ITEMS, 1, 1) if(!pads && parts > 1)
//@ pass: multiply(padded_b, padded_a, C, N, M, K, pitch_b, pitch_a, span, 1)
//@   global(tiles_across * ITEMS, tiles_down, 1) local(ITEMS, 1, 1) if(pads && parts == 1)
//@ pass: multiply(padded_b, padded_a, partial, N, M, K, pitch_b, pitch_a, span, parts)
//@   global(tiles_across * ITEMS, tiles_down, parts) local(ITEMS, 1, 1) if(pads && parts > 1)
//@ pass: add_parts(partial, C, M * N, parts) global(round_up(M * N, 256)) local(256) if(parts > 1)
#include "matrix_product.h"
//
#include "packets.h"

kernel void pad(global const ushort *restrict source, global uint4 *restrict target, int length,
                int packets) {
  const uint packet = get_global_id(0), per_line = (length + 7) / 8;
  const int first = packet % per_line * 8;
  if (packet < packets)
    target[packet] = gather_packet(source + packet / per_line * length + first, 1, length - first);
}
