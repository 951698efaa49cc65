// Each build is given TILE, the size of a work-group, and WIDTH, the floats in one load. Both are
// powers of two, up to these.
#define MAX_TILE 256
#define MAX_WIDTH 16

#if WIDTH == 1
typedef float floats;
#elif WIDTH == 2
typedef float2 floats;
#elif WIDTH == 4
typedef float4 floats;
#elif WIDTH == 8
typedef float8 floats;
#elif WIDTH == 16
typedef float16 floats;
#endif

float sum_lanes(floats vector) {
  const union {
    floats vector;
    float lanes[WIDTH];
  } both = {vector};
  float sum = 0;
  for (int lane = 0; lane < WIDTH; ++lane)
    sum += both.lanes[lane];
  return sum;
}

/// y = a x, with a work-group for each row. `stride` is a multiple of MAX_WIDTH.
__attribute__((reqd_work_group_size(TILE, 1, 1)))
kernel void multiply(global const floats *a, global const floats *x, global float *y, uint stride) {
  local float sums[TILE];
  const size_t row = get_group_id(0), item = get_local_id(0), length = stride / WIDTH;

  floats products = 0;
  for (size_t column = item; column < length; column += TILE)
    products += a[row * length + column] * x[column];
  sums[item] = sum_lanes(products);

  for (size_t step = TILE / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step)
      sums[item] += sums[item + step];
  }
  if (item == 0)
    y[row] = sums[0];
}
