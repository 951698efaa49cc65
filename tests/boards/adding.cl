kernel void add(global int *sum, global const int *x) {
  sum[get_global_id(0)] += x[get_global_id(0)];
}
