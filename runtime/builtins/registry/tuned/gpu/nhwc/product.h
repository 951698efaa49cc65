// The kernel of a convolution as a product. Its range counts tiles, groups and parts of the sum.
// If there are several parts, or if IS_PARTIAL, it leaves bare sums in `partial`, in the order of
// part, row, group and filter, with each group's filters rounded up to whole quads.

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
convolve(global const ELEMENT *input, global const ELEMENT *input_scale,
         global const float *packed, global float *restrict partial, OUTPUT_PARAMETERS,
         int input_offset, int input_pitch, int input_h, int input_w, int output_h, int output_w,
         int filt_c, int filt_h, int filt_w, int stride_h, int stride_w, int dilation_h,
         int dilation_w, int padding_h, int padding_w, int rows, int filters, int tiles_across,
         int steps, int part_steps) {
  local float4 memory[LOCAL_QUADS];
  const int down = (uint)get_group_id(0) / tiles_across;
  const int across = (int)get_group_id(0) - down * tiles_across;
  const int group = get_group_id(1), groups = get_num_groups(1), part = get_group_id(2);
  const Operands operands = {
      input + input_offset + group * filt_c, IS_SCALED ? input_scale + group * filt_c : 0,
      packed + (group * tiles_across + across) * steps * (TILE_DEPTH * TILE_COLUMNS),
      down * TILE_ROWS, rows, filt_c, groups * filt_c, input_pitch, input_h, input_w, output_h,
      output_w, filt_h, filt_w, stride_h, stride_w, dilation_h, dilation_w, padding_h, padding_w};
  const int column = across * TILE_COLUMNS + total_column(), filter = group * filters + column;
  const bool is_partial = IS_PARTIAL || part_steps < steps;
  const float4 biases = is_partial ? 0 : load_biases(bias, filter, (group + 1) * filters);
  float4 sums[ITEM_ROWS][ITEM_QUADS];
  multiply_tile(&operands, part * part_steps, min((part + 1) * part_steps, steps), memory, sums);

  ROLLED for (int round = 0; round < ROUNDS; ++round) {
    float4 totals[ROUND_QUADS];
    gather_round(round, sums, memory, totals);
    Quads quads;
    UNROLLED for (int i = 0; i < ROUND_QUADS; ++i) {
      const bool is_inside = total_row(round, i) < rows - operands.first_row;
      const int row = operands.first_row + (is_inside ? total_row(round, i) : 0);
      const int line = (part * rows + row) * groups + group;
      if (is_partial && is_inside && column < filters)
        store_floats(partial, line * ((filters + 3) & ~3) + column, totals[i]);
      if (!IS_PARTIAL) {
        quads.values[i] = totals[i] + biases;
        quads.places[i] = row * output_pitch + filter;
        quads.counts[i] = is_inside ? filters - column : 0;
      }
    }
    if (!is_partial)
      finish_quads(&quads, 1, OUTPUT_ARGUMENTS);
  }
}
