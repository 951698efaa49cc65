// In place of a plan's generated kernels.

// It adds the size of its work-group, so a launch with another size shows.
__attribute__((reqd_work_group_size(2, 1, 1))) kernel void add_two(global const float *x, global float *y) {
  y[get_global_id(0)] = x[get_global_id(0)] + get_local_size(0);
}

kernel void copy_bits(global const uint *x, global uint *y) {
  y[get_global_id(0)] = x[get_global_id(0)];
}
