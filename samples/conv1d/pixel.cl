float filter_pixel(global const float *row, int x, int width, constant float *taps) {
  float sum = 0;
  for (int i = 0; i < 5; ++i)
    sum += taps[i] * row[clamp(x + i - 2, 0, width - 1)];
  return sum;
}
