// A convolution with channels first, as the product of nhwc.h. A shifted window of pixels is not an
// aligned packet, so the input first has its channels moved last, unless the filter is pointwise.
//@ define: IS_HALF = 1, HAS_SCALE = 0, IS_GATHERED = 0, IS_PLANAR = 1, RESULT_PACK = 8
//@ let: area = input_h * input_w, planes = ceil_div(filt_c, 8), taps = filt_h * filt_w
//@ let: batch = groups, rows = input_n * output_h * output_w, columns = filt_k / groups,
//@   depth = planes * taps
//@ let: packets = input_n * area * round_up(groups * planes, 2)
//@ when: input_n > 0 && (groups == 1 || min(filt_c, columns) >= 8)
//@ when: max(8 * packets, length(output), 8 * filt_k * depth) < 2000000000
//@ when: max(padded_h, padded_w) < 1 << 30 && groups < 1 << 16
//@ define: IS_LEFT_TRANSPOSED = taps * stride_h * stride_w == 1 && padding_h + padding_w == 0 &&
//@   area % 8 + filt_c % 8 == 0
//@ keep: packed = IS_LEFT_TRANSPOSED ? 0 : 16 * filt_k * depth
//@ scratch: moved = IS_LEFT_TRANSPOSED ? 0 : 16 * packets
//@ prepare: pack_weights(weights, packed, filt_c, 8 * planes, taps, depth, filt_k * depth)
//@   global(round_up(filt_k * depth, 256)) local(256) if(!IS_LEFT_TRANSPOSED)
//@ pass: interleave(input, moved, groups, filt_c, area, packets)
//@   global(round_up(packets, 256)) local(256) if(!IS_LEFT_TRANSPOSED)
//@ pass: convolve(moved, packed, output, rows, input_h, input_w, 8 * groups * planes, 8 * planes,
//@   filt_h, filt_w, output_h, output_w, stride_h, stride_w, dilation_h, dilation_w, padding_h,
//@   padding_w, columns, depth, alpha, beta)
//@   global(work_items, groups) local(ITEMS, 1) if(!IS_LEFT_TRANSPOSED)
//@ pass: convolve(input, weights, output, rows, 1, area, 0, filt_c, 1, 1, 1, area, 1, 1, 1, 1, 0, 0,
//@   columns, depth, alpha, beta) global(work_items, groups) local(ITEMS, 1) if(IS_LEFT_TRANSPOSED)
//@ sample 2: input_n = 2, input_c = 48, input_h = 6, input_w = 12, filt_k = 40, groups = 2,
//@   filt_h = 1 + repeat, filt_w = 1, padding_h = 0, padding_w = 0, alpha = 0.5, beta = -1.5
//@ sample: input_c = 70, input_h = 3, input_w = 5, filt_k = 20
//@ sample 2: input_n = device.compute_units, input_c = 30, input_h = 10, input_w = 11 + repeat,
//@   filt_k = 120 - 70 * repeat
//@ sample: input_n = device.compute_units, input_c = 264, input_h = 10, input_w = 12, filt_k = 120,
//@   filt_h = 1, filt_w = 1, padding_h = 0, padding_w = 0
