// Five loops that are limited by memory bandwidth alone.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/// c = a
kernel void copy(global const double *restrict a, global double *restrict c) {
  const size_t i = get_global_id(0);
  c[i] = a[i];
}

/// b = scalar * c
kernel void mul(double scalar, global double *restrict b, global const double *restrict c) {
  const size_t i = get_global_id(0);
  b[i] = scalar * c[i];
}

/// c = a + b
kernel void add(global const double *restrict a, global const double *restrict b,
                global double *restrict c) {
  const size_t i = get_global_id(0);
  c[i] = a[i] + b[i];
}

/// a = b + scalar * c
kernel void triad(double scalar, global double *restrict a, global const double *restrict b,
                  global const double *restrict c) {
  const size_t i = get_global_id(0);
  a[i] = b[i] + scalar * c[i];
}

/// Leaves each work-group's share of the dot product in `sums`. A group takes one run of the
/// arrays, and its size is a power of two.
kernel void dot_product(ulong n, global const double *restrict a, global const double *restrict b,
                        global double *restrict sums, local double *partial) {
  const size_t item = get_local_id(0), items = get_local_size(0);
  const size_t run = (n + get_global_size(0) - 1) / get_global_size(0) * items;
  const size_t end = min((ulong)(get_group_id(0) + 1) * run, n);
  double sum = 0;
  for (size_t i = get_group_id(0) * run + item; i < end; i += items)
    sum += a[i] * b[i];

  partial[item] = sum;
  for (size_t width = items / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width)
      partial[item] += partial[item + width];
  }
  if (item == 0)
    sums[get_group_id(0)] = partial[0];
}
