// Products of row-major matrices. The third dimension counts the parts of each of a batch.
//@ define: WHOLE_QUADS = columns % 4 == 0

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
multiply(global const ELEMENT *restrict left, global const ELEMENT *restrict right,
         global float *restrict result, int rows, int columns, int depth, int left_pitch,
         int right_pitch, int span, int parts) {
  local Tiles tiles;
  const uint slice = get_group_id(2);
  const size_t matrix = slice / parts;
  const int begin = slice % parts * span;
  const Operands operands = {left + matrix * rows * left_pitch,
                             right + matrix * depth * right_pitch,
                             rows,
                             columns,
                             left_pitch,
                             right_pitch};
  float4 sums[ITEM_ROWS][ITEM_QUADS];
  multiply_tile(&operands, begin, begin + min(span, depth - begin), &tiles, sums);

  result += (size_t)slice * rows * columns;
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j) {
      const int row = row_of(i), column = column_of(j);
      if (row >= rows || column >= columns)
        continue;
      if (WHOLE_QUADS)
        store_floats(result, row * columns + column, sums[i][j]);
      else
        UNROLLED for (int lane = 0; lane < 4; ++lane)
          if (column + lane < columns)
            result[row * columns + column + lane] = component(sums[i][j], lane);
    }
}

kernel void add_parts(global const float *restrict partial, global float *restrict result,
                      int count, int parts) {
  const int at = get_global_id(0);
  if (at < count)
    result[at] = sum_of_parts(partial, at, count, parts);
}
