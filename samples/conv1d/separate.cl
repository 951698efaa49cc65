// The baseline, with its body in pixel.cl, which is compiled on its own and linked.
float filter_pixel(global const float *row, int x, int width, constant float *taps);

kernel void calling(global const float *in, global float *out, int width, constant float *taps) {
  const int x = get_global_id(0);
  const size_t row = get_global_id(1) * width;
  out[row + x] = filter_pixel(in + row, x, width, taps);
}
