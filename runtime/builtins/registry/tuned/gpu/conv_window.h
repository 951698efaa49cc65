//@ define: FILTER_H = filt_h, FILTER_W = filt_w, STRIDE_H = stride_h, STRIDE_W = stride_w,
//@   DILATION_H = dilation_h, DILATION_W = dilation_w
//@ let: is_pointwise = filt_h * filt_w == 1 && stride_h * stride_w == 1 &&
//@   padded_h == input_h && padded_w == input_w
