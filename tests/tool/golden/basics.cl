// flags: -DTILE=16 -cl-mad-enable

/// Adds a times x to y.
kernel void saxpy(float a, global const float *x, global float *y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}

kernel __attribute__((reqd_work_group_size(TILE, 1, 1))) void
blur(read_only image2d_t in, write_only image2d_t out, sampler_t edges, local float4 *tile) {}

kernel void nothing(void) {}
