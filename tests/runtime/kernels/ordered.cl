typedef global int *restrict Unshared;

kernel void fill(global int *out, int value) { out[get_global_id(0)] = value; }

kernel void copy(global const int *in, global int *out) {
  out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void slow(global int *out, int rounds) {
  uint value = get_global_id(0);
  for (int i = 0; i < rounds; ++i)
    value = value * value + i;
  out[get_global_id(0)] = value;
}

kernel void add(global const int *restrict a, global int *__restrict b, Unshared out) {
  out[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}
