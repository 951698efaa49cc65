// The column-major C = A B is a convolution as in nchw.h: A is an image of M pixels with K channels,
// B is N pointwise filters, and the output is of floats.
//@ define: IS_HALF = 1, HAS_SCALE = 0, IS_GATHERED = 0, IS_PLANAR = 1, RESULT_PACK = 4
//@ let: batch = 1, rows = M, columns = N, depth = ceil_div(K, 8), packets = M * round_up(depth, 2)
//@ when: min(M, N, K) > 0 && max(M, N, K) < 1 << 30
//@ when: max(8 * packets, 8 * N * depth, M * N) < 2000000000
// A work-group sums the whole depth, so a few very long sums are left to a kernel that splits them.
//@ when: K <= 16384 || M * N >= 256 * device.compute_units
//@ define: IS_LEFT_TRANSPOSED = M % 8 + K % 8 == 0
//@ scratch: moved = IS_LEFT_TRANSPOSED ? 0 : 16 * packets,
//@   padded = IS_LEFT_TRANSPOSED ? 0 : 16 * N * depth
//@ pass: pack_weights(B, padded, K, 8 * depth, 1, depth, N * depth)
//@   global(round_up(N * depth, 256)) local(256) if(!IS_LEFT_TRANSPOSED)
//@ pass: interleave(A, moved, 1, K, M, packets)
//@   global(round_up(packets, 256)) local(256) if(!IS_LEFT_TRANSPOSED)
//@ pass: convolve(moved, padded, C, M, 1, M, 8 * depth, 8 * depth, 1, 1, 1, M, 1, 1, 1, 1, 0, 0, N,
//@   depth, 1.0, 0.0) global(work_items) local(ITEMS) if(!IS_LEFT_TRANSPOSED)
//@ pass: convolve(A, B, C, M, 1, M, 0, K, 1, 1, 1, M, 1, 1, 1, 1, 0, 0, N, depth, 1.0, 0.0)
//@   global(work_items) local(ITEMS) if(IS_LEFT_TRANSPOSED)
//@ sample 3: M = (64 >> repeat) * device.compute_units - 8, N = 56, K = 584
//@ sample: M = 128 * device.compute_units - 8, N = 24, K = 72
//@ sample 4: M = 128 * device.compute_units - 8, K = repeat < 2 ? 328 : repeat == 2 ? 584 : 2376,
//@   N = repeat == 0 ? 56 : repeat == 1 ? 120 : repeat == 2 ? 152 : 248
//@ sample: M = 128 * device.compute_units - 3, N = 121, K = 331
