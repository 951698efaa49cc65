kernel void add(global const int *x, global int *sum) {
  sum[get_global_id(0)] += x[get_global_id(0)];
}
