typedef struct {
  char shift;
  float4 weights;
} Step;

uint mix_bits(uint value);

inline uint twice(uint value) { return 2 * value; }

kernel void advance(global uint *values, constant uint *table, Step step) {
  const size_t i = get_global_id(0);
  values[i] = mix_bits(twice(values[i]) + table[i % 4]) + step.shift + (uint)step.weights.y;
}

/// The last work-item writes all that it knows of the range.
kernel void describe(global ulong *facts) {
  for (uint d = 0; d < 3; ++d)
    if (get_global_id(d) + 1 != get_global_offset(d) + get_global_size(d))
      return;
  for (uint d = 0; d < 2; ++d) {
    global ulong *row = facts + 5 * d;
    row[0] = get_global_id(d);
    row[1] = get_global_offset(d);
    row[2] = get_global_size(d);
    row[3] = get_group_id(d);
    row[4] = get_num_groups(d);
  }
  facts[10] = get_work_dim();
}

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void reverse_groups(global uint *values, local uint *scratch) {
  scratch[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}
