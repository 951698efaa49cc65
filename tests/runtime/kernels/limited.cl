__attribute__((max_global_work_dim(0))) kernel void task(global int *out) { out[0] += 1; }

__attribute__((max_work_group_size(8, 1, 1))) kernel void narrow(global int *out) {
  out[get_global_id(0)] = get_local_size(0);
}

__attribute__((uses_global_work_offset(0))) kernel void from_zero(global int *out) {
  out[get_global_id(0)] = 1;
}

kernel void small(global int *out, __attribute__((local_mem_size(64))) local int *scratch) {
  scratch[0] = 5;
  out[0] = scratch[0];
}
