kernel void saxpy(float a, global const float *x, global float *y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}

kernel void blend(uint count, global const uint *from, uint from_count, global uint *to, uint salt) {
  const uint i = get_global_id(0);
  if (i < count)
    to[i] = to[i] * 31 + from[i % from_count] + salt;
}

// Writes every step'th element, and reads none.
kernel void stamp(uint count, global uint *to, uint step, uint salt) {
  const uint i = get_global_id(0);
  if (i < count && i % step == 0)
    to[i] = salt + i;
}

kernel void increment(global uint *value) { value[get_global_id(0)] += 1; }

// Only its body tells that `from` is not written.
kernel void copy(global uint *from, global uint *to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void churn(global uint *value, uint rounds) {
  uint state = *value;
  for (uint i = 0; i < rounds; ++i)
    state = (state ^ (state >> 7)) * 1664525 + i;
  *value = state;
}

#ifndef MARK
#define MARK 1
#endif
kernel void mark(global uint *to) { to[get_global_id(0)] = MARK; }

typedef struct {
  char tag;
  float weight;
} Item;

kernel void gather(Item item, uint4 lanes, local uint *scratch, global const uint *absent,
                   global uint *to) {
  scratch[0] = lanes.w;
  *to = scratch[0] + item.tag + (uint)item.weight + (absent ? 1000 : 0);
}

// In a branch, these uses are not proved to respect const.
kernel void add_unproved(global const uint *left, global const uint *right, global uint *sum) {
#if __OPENCL_VERSION__ > 0
  global const uint *second = right + get_global_id(0);
  sum[get_global_id(0)] = *(&left[get_global_id(0)]) + *second;
#endif
}

kernel void bump_in_branch(global const uint *value) {
#if __OPENCL_VERSION__ > 0
  ++*(global uint *)value;
#endif
}

kernel void bump_const(global const uint *value) { ++*(global uint *)value; }
