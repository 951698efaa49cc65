// What the convolutions share. Whoever includes this has named padding_bottom and padding_right.
//@ require: input_n >= 0 && min(input_c, input_h, input_w, filt_k, filt_h, filt_w) > 0,
//@   "sizes must be positive"
//@ require: min(stride_h, stride_w, dilation_h, dilation_w, groups) > 0,
//@   "strides, dilations and groups must be positive"
//@ require: min(padding_h, padding_w, padding_bottom, padding_right) >= 0,
//@   "padding must not be negative"
//@ require: filt_c * groups == input_c, "filt_c must be input_c / groups"
//@ require: filt_k % groups == 0, "groups must divide filt_k"
//@ let: padded_h = padding_h + input_h + padding_bottom,
//@   padded_w = padding_w + input_w + padding_right
//@ let: window_h = (filt_h - 1) * dilation_h + 1, window_w = (filt_w - 1) * dilation_w + 1
//@ require: max(padded_h, padded_w) <= 2147483647, "the padded input is too large"
//@ require: window_h <= padded_h && window_w <= padded_w, "the filter must fit in the padded input"
//@ let: output_h = (padded_h - window_h) / stride_h + 1,
//@   output_w = (padded_w - window_w) / stride_w + 1
//@ let: terms = filt_c * filt_h * filt_w
//@ range: output_w, output_h, input_n * filt_k
//@ length: weights = filt_k * terms
//
//@ usual: input_n = 1, groups = 1, filt_c = input_c / groups, filt_h = 3, filt_w = 3,
//@   stride_h = 1, stride_w = 1, dilation_h = 1, dilation_w = 1, padding_h = 1, padding_w = 1
//@ sample: input_c = 1, input_h = 1, input_w = 1, filt_k = 1
//@ sample: input_n = 2, input_c = 5, input_h = 9, input_w = 13, filt_k = 7
//@ sample: input_c = 16, input_h = 8, input_w = 8, filt_k = 32
//@ sample: input_n = 3, input_c = 19, input_h = 5, input_w = 7, filt_k = 33, filt_h = 1,
//@   filt_w = 1, padding_h = 0, padding_w = 0
//@ sample: input_n = 2, input_c = 6, groups = 6, input_h = 11, input_w = 18, filt_k = 6
//@ sample: input_n = 2, input_c = 6, groups = 3, input_h = random(12, 17), filt_k = 9,
//@   input_w = random(18, 23), filt_h = 2, filt_w = 5, stride_h = 2, stride_w = 3, dilation_h = 3,
//@   dilation_w = 2, padding_h = 0, padding_w = 4
