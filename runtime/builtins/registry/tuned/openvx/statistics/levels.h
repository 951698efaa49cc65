// Counts the pixels at each level: first for each part of the rows, then in all.
//@ name: parts
//@ let: across = ceil_div(width, 16)
#include "tuned/openvx/grid.h"
//@ let: parts = min(height, 2 * device.compute_units), group = group_x * group_y
//@ scratch: partial = 1024 * parts, totals = 1024
//@ pass: count_part(input, input_offset, input_pitch, width, height, partial)
//@   global(parts * group) local(group)
//@ pass: add_parts(partial, parts, totals) global(256)
#define COUNTS global
#include "openvx/statistics/formulas.h"

kernel void count_part(PLANE(const uchar, input), int width, int height, global uint *partial) {
  local uint counts[256];
  const int me = get_local_id(0), group = BY_ROWS ? 1 : get_local_size(0);
  for (int level = me; level < 256; level += group)
    counts[level] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (long y = get_group_id(0); y < height; y += get_num_groups(0))
    for (long x = me; x < width; x += group)
      BY_ROWS ? ++counts[ROW(input, y)[x]] : atomic_inc(&counts[ROW(input, y)[x]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int level = me; level < 256; level += group)
    partial[get_group_id(0) * 256 + level] = counts[level];
}

kernel void add_parts(global const uint *partial, int parts, global uint *totals) {
  uint total = 0;
  for (int part = 0; part < parts; ++part)
    total += partial[part * 256 + get_global_id(0)];
  totals[get_global_id(0)] = total;
}
