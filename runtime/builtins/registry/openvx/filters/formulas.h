// The functions of a window of 3 x 3 pixels, which are given row by row.
INLINE int box(const int *w) {
  return (uint)(w[0] + w[1] + w[2] + w[3] + w[4] + w[5] + w[6] + w[7] + w[8]) / 9;
}

INLINE int gaussian(const int *w) {
  return (w[0] + w[2] + w[6] + w[8] + 2 * (w[1] + w[3] + w[5] + w[7]) + 4 * w[4]) >> 4;
}

INLINE int least(int a, int b, int c) { return lesser(lesser(a, b), c); }
INLINE int most(int a, int b, int c) { return greater(greater(a, b), c); }
INLINE int middle(int a, int b, int c) { return between(c, lesser(a, b), greater(a, b)); }
#define OF_ROWS(outer, inner) \
  outer(inner(w[0], w[1], w[2]), inner(w[3], w[4], w[5]), inner(w[6], w[7], w[8]))

INLINE int erode(const int *w) { return OF_ROWS(least, least); }
INLINE int dilate(const int *w) { return OF_ROWS(most, most); }
INLINE int median(const int *w) {
  return middle(OF_ROWS(most, least), OF_ROWS(middle, middle), OF_ROWS(least, most));
}

INLINE int sobel_x(const int *w) { return w[2] - w[0] + 2 * (w[5] - w[3]) + w[8] - w[6]; }
INLINE int sobel_y(const int *w) { return w[6] - w[0] + 2 * (w[7] - w[1]) + w[8] - w[2]; }

INLINE void read_window(Image image, int x, int y, int *window) {
  for (int i = 0; i < 9; ++i)
    window[i] = pixel(image, x + i % 3 - 1, y + i / 3 - 1);
}
