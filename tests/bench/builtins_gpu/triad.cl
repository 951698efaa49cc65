/// The STREAM triad, as the measure of the memory's bandwidth.
kernel void triad(global double *a, global const double *b, global const double *c) {
  const size_t i = get_global_id(0);
  a[i] = b[i] + 0.4 * c[i];
}
