size_t place(void) {
  return get_global_id(0) + get_global_size(0) * get_global_id(1);
}

/// Calls get_global_id only through a helper.
kernel void number(global int *out, int first) {
  if (out)
    out[place()] = first + SCALE * (int)place();
}

kernel void describe(global int *out) {
  if (get_global_id(0) == get_global_offset(0)) {
    out[0] = get_work_dim();
    out[1] = get_global_size(0);
    out[2] = get_local_size(0);
    out[3] = get_global_offset(0);
    out[4] = 10 * BASE + LAST;
  }
}

kernel void reverse(global int *data, local int *scratch) {
  scratch[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

__attribute__((max_global_work_dim(0))) kernel void count(global int *out) { ++out[0]; }

kernel void nothing(void) {}
