// An edge filter in the form that an FPGA compiler pipelines: one work-item and one loop, which
// takes a pixel and gives a pixel at each turn. Each pixel is read from memory once.

/// Writes the strength of the edge at each pixel, as |Gx| + |Gy| up to 255, and zero on the border.
/// `width` is at most MAX_WIDTH.
__attribute__((max_global_work_dim(0)))
kernel void edges(global const uchar *restrict in, global uchar *restrict out, int width,
                  int height) {
  uchar two_above[MAX_WIDTH] = {0}, one_above[MAX_WIDTH] = {0}; // on-chip line buffers
  int window[3][3] = {{0}};                                     // registers
  const int count = width * height;

  // The window's centre is a row and a pixel behind the input, so the loop runs on by that much.
  for (int i = 0, x = 0; i < count + width + 1; ++i) {
    const uchar pixel = i < count ? in[i] : 0;
#pragma unroll
    for (int row = 0; row < 3; ++row) {
      window[row][0] = window[row][1];
      window[row][1] = window[row][2];
    }
    window[0][2] = two_above[x];
    window[1][2] = two_above[x] = one_above[x];
    window[2][2] = one_above[x] = pixel;

    const int gx = window[0][2] + 2 * window[1][2] + window[2][2] -
                   window[0][0] - 2 * window[1][0] - window[2][0];
    const int gy = window[2][0] + 2 * window[2][1] + window[2][2] -
                   window[0][0] - 2 * window[0][1] - window[0][2];
    const int centre = i - width - 1;
    const bool is_inside = x >= 2 && i >= 2 * width && i < count;
    if (centre >= 0)
      out[centre] = is_inside ? min(abs(gx) + abs(gy), 255u) : 0;
    x = x + 1 == width ? 0 : x + 1;
  }
}
