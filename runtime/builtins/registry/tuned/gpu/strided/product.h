// The kernels of a batch of products. A tile header comes first.

// A gathered operand, unless it is null, takes the place of A or B. The third dimension counts the
// parts of each product, and if there are several, their sums go to `partial`.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
multiply(global const ELEMENT *A, global const ELEMENT *gathered_A, global const ELEMENT *B,
         global const ELEMENT *gathered_B, global ELEMENT *output, global float *partial, int heads,
         int rows, int columns, int depth, int A_offset, int left_batch, int left_head,
         int left_pitch, int B_offset, int right_batch, int right_head, int right_pitch,
         float scale, int span, int parts) {
  local Tiles tiles;
  const uint product = (uint)get_group_id(2) / parts, part = (uint)get_group_id(2) % parts;
  const uint b = product / heads, h = product % heads;
  const Operands operands = {
      (gathered_A ? gathered_A : A + A_offset) + (b * left_batch + h * left_head),
      (gathered_B ? gathered_B : B + B_offset) + (b * right_batch + h * right_head),
      rows,
      columns,
      left_pitch,
      right_pitch};
  const int begin = part * span;
  float4 sums[ITEM_ROWS][ITEM_QUADS];
  multiply_tile(&operands, begin, begin + min(span, depth - begin), &tiles, sums);

  const int first_of_part = part * ((uint)get_num_groups(2) / parts) * rows * columns;
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j) {
      const int row = row_of(i), column = column_of(j);
      if (row >= rows || column >= columns)
        continue;
      const int at = (product * rows + row) * columns + column;
      if (parts == 1 && columns % 4 == 0)
        store4(output, at, scale * sums[i][j]);
      else
        UNROLLED for (int lane = 0; lane < 4; ++lane) {
          if (column + lane < columns && parts == 1)
            store(output, at + lane, scale * component(sums[i][j], lane));
          else if (column + lane < columns)
            partial[first_of_part + at + lane] = component(sums[i][j], lane);
        }
    }
}

kernel void add_parts(global const float *restrict partial, global ELEMENT *restrict output,
                      int count, int parts, float scale) {
  const int at = get_global_id(0);
  if (at < count)
    store(output, at, scale * sum_of_parts(partial, at, count, parts));
}
