kernel void empty(void) {}

kernel void add(global int *sum, global const int *a, global const int *b) {
  const size_t i = get_global_id(0);
  sum[i] += a[i] + b[i];
}
