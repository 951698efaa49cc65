void report(global int *out) {
  for (uint i = 0; i < 3; ++i)
    if (get_global_id(i) != get_global_offset(i))
      return;
  for (uint i = 0; i < 3; ++i) {
    out[i] = get_global_size(i);
    out[3 + i] = get_local_size(i);
    out[6 + i] = get_global_offset(i);
  }
}

kernel void unbound(global int *out) { report(out); }

__attribute__((reqd_work_group_size(TILE, 2, 1))) kernel void tiled(global int *out) {
  report(out);
}
