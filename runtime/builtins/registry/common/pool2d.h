// One window of kernelbind.dnn.pool2d, over values of type POOLED: a float, or a vector of channels.
#define POOL_PARAMETERS                                                                            \
  int input_n, int input_c, int input_h, int input_w, int output_h, int output_w, int window_h,    \
      int window_w, int stride_h, int stride_w, int dilation_h, int dilation_w, int padding_h,     \
      int padding_w, int padding_bottom, int padding_right, int pooling
#define POOL_ARGUMENTS                                                                             \
  input_n, input_c, input_h, input_w, output_h, output_w, window_h, window_w, stride_h, stride_w,  \
      dilation_h, dilation_w, padding_h, padding_w, padding_bottom, padding_right, pooling
#ifndef LOAD_POOLED
#define LOAD_POOLED(place) *(place)
#endif

/// `pitch` is the step from one pixel to the next.
__attribute__((always_inline)) POOLED pool(global const float *image, size_t pitch, int y, int x,
                                           POOL_PARAMETERS) {
  POOLED result = pooling == 0 ? -INFINITY : 0;
  int count = 0;
  for (int r = 0; r < window_h; ++r)
    for (int s = 0; s < window_w; ++s) {
      const int row = y * stride_h + r * dilation_h - padding_h;
      const int column = x * stride_w + s * dilation_w - padding_w;
      const bool is_inside = (uint)row < (uint)input_h && (uint)column < (uint)input_w;
      count += pooling == 2 ? row < input_h + padding_bottom && column < input_w + padding_right
                            : is_inside;
      if (is_inside) {
        const POOLED value = LOAD_POOLED(image + ((size_t)row * input_w + column) * pitch);
        result = pooling != 0 ? result + value : value > result ? value : result;
      }
    }
  return pooling == 0 ? result : result / (float)count;
}
