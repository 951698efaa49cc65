kernel void axpy(int a, global const int *x, global int *y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}
