// A convolution with channels last, as a product for each group: a row for each output pixel, a
// column for each filter, and the window's terms as depth.
//@ when: is_rounded && input_n > 0 && (groups == 1 || min(filt_c, filt_k / groups) >= 8)
//@ define: IS_HALF = type(input) == "half", HAS_SCALE = scale_input
//@ let: pack = IS_HALF ? 8 : 4
//@ let: batch = groups, rows = output_pixels, columns = filt_k / groups, depth = ceil_div(terms, pack)
//@ when: max(length(input), length(output), filt_k * depth * pack) < 2000000000
//@ when: max(padded_h, padded_w) < 1 << 30 && groups < 1 << 16
//@ define: IS_GATHERED = filt_c % pack + input_pitch % pack + input_offset % pack != 0
//@ define: IS_LEFT_TRANSPOSED = 0, IS_PLANAR = 0, RESULT_PACK = pack
//@ let: has_packets = columns % pack + output_pitch % pack + output_offset % pack == 0
//@ keep: packed = 16 * filt_k * depth
//@ prepare: pack_weights(weights, packed, filt_c, filt_c, filt_h * filt_w, depth, filt_k * depth)
//@   global(round_up(filt_k * depth, 256)) local(256)
//@ pass: convolve(input, packed, bias, input_scale, residual, output, rows, input_h, input_w,
//@   input_pitch, filt_c, filt_h, filt_w, output_h, output_w, stride_h, stride_w, dilation_h,
//@   dilation_w, padding_h, padding_w, columns, depth, input_offset, output_offset, output_pitch,
//@   has_packets, residual_mode, activation, activation_a, activation_b)
//@   global(work_items, groups) local(ITEMS, 1)
//
// Each activation, in packets and then not.
//@ sample 22: allow_tf32 = 1, input_c = 8, input_h = 5, input_w = 6, filt_k = 8 + repeat / 11,
//@   activation = repeat % 11, residual_mode = repeat % 4
// Groups, slices of channels and factors, in packets and then not.
//@ sample 2: allow_tf32 = 1, input_n = 2, groups = 2, input_c = 32, input_h = 7, input_w = 9,
//@   filt_k = 48, filt_h = 2, stride_w = 2, dilation_h = 2, padding_right = 0, scale_input = 1,
//@   input_offset = 8 + repeat, input_pitch = 48, output_offset = 16 + repeat, output_pitch = 72,
//@   residual_mode = 2
// The small tiles.
//@ sample 4: allow_tf32 = 1, input_c = 200, input_h = 1, filt_h = 1, padding_h = 0, filt_k = 56,
//@   input_w = (repeat < 3 ? 64 >> repeat : 4) * device.compute_units - 3, activation = 0,
//@   residual_mode = 1
// The tall tiles, with a short depth, a long one, and the three channels of a picture.
//@ sample 3: allow_tf32 = 1, input_c = 24, input_h = device.compute_units, input_w = 127,
//@   filt_k = (16 << repeat) - 8, filt_h = 1, filt_w = 1, padding_h = 0, padding_w = 0,
//@   residual_mode = 3, scale_input = repeat == 1
//@ sample: allow_tf32 = 1, input_c = 3, input_h = 2 * device.compute_units, input_w = 253,
//@   filt_k = 21, filt_h = 7, filt_w = 7, stride_h = 2, stride_w = 2, padding_h = 3, padding_w = 3
// The tiles for long sums: 64, 128, 160 and 256 columns.
//@ sample 4: allow_tf32 = 1, input_c = repeat < 2 ? 40 : repeat == 2 ? 72 : 264, input_h = device.compute_units,
//@   input_w = 127, filt_k = repeat == 0 ? 56 : repeat == 1 ? 120 : repeat == 2 ? 152 : 248,
//@   activation = 0, residual_mode = repeat % 3 != 0
