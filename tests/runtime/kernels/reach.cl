#ifndef STRIDE
#define STRIDE 1
#endif

kernel void fill(global int *out, int value) { out[get_global_id(0) * STRIDE] = value; }

kernel void copy(global int *out, global const int *in, global int *spare, int n) {
  const int i = get_global_id(0);
  if (i < n)
    out[i] = in[i];
  if (spare)
    spare[i] = 1;
}

kernel void reverse(global int *values, local int *staged) {
  staged[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = staged[get_local_size(0) - 1 - get_local_id(0)];
}
