// pocl.dnn.conv2d.nchw for elements of type REAL, which LOAD and STORE convert from and to float.
//@ detail: Cross-correlation with zero padding. input is input_n x input_c x input_h x input_w,
//@   weights is filt_k x filt_c x filt_h x filt_w, and output is input_n x filt_k x output_h x
//@   output_w. Products are summed in float, in any order, or by a fast algorithm within the
//@   tolerance. output = alpha * sum + beta * output, which is not read when beta is 0.
//@ let: padding_bottom = padding_h, padding_right = padding_w
#include "conv2d_shape.h"
//@ usual: alpha = pick(1.0, 1.0, -0.75), beta = pick(0.0, 0.0, 0.5)
//@ sample: input_c = 3, input_h = 6, input_w = 10, filt_k = 4, alpha = 0.5, beta = -1.5
//@ data: output = beta == 0 ? nan : uniform(-1, 1)

kernel void NAME(global const REAL *input, global const REAL *weights, global REAL *output,
                 int input_n, int input_c, int input_h, int input_w, int filt_k, int filt_c,
                 int filt_h, int filt_w, int stride_h, int stride_w, int dilation_h, int dilation_w,
                 int padding_h, int padding_w, int groups, float alpha, float beta) {
  const int x = get_global_id(0), y = get_global_id(1);
  const size_t image = get_global_id(2) / filt_k, filter = get_global_id(2) % filt_k;
  const size_t first_plane = image * input_c + filter / (filt_k / groups) * filt_c;
  float sum = 0;
  for (int c = 0; c < filt_c; ++c)
    for (int r = 0; r < filt_h; ++r)
      for (int s = 0; s < filt_w; ++s) {
        const int row = y * stride_h + r * dilation_h - padding_h;
        const int column = x * stride_w + s * dilation_w - padding_w;
        if (row >= 0 && row < input_h && column >= 0 && column < input_w)
          sum += LOAD(((first_plane + c) * input_h + row) * input_w + column, input) *
                 LOAD(((filter * filt_c + c) * filt_h + r) * filt_w + s, weights);
      }
  const size_t at = (get_global_id(2) * get_global_size(1) + y) * get_global_size(0) + x;
  STORE(beta == 0 ? alpha * sum : alpha * sum + beta * LOAD(at, output), at, output);
}
