// The kernels of a convolution as a product. The third dimension counts the parts of each group.
//@ define: IS_SPLIT = parts > 1, WHOLE_QUADS = pixels % 4 == 0
//@ scratch: partial = IS_SPLIT * 4 * parts * length(output)
//@ sample: input_c = 72, input_h = 7, input_w = 7, filt_k = 70
//@ sample 2: input_n = 2, input_c = 48, input_h = 6, input_w = 12, filt_k = 40,
//@   groups = 1 + repeat, filt_h = 1, filt_w = 1, padding_h = 0, padding_w = 0
//@ sample: input_n = 2, input_c = 3, input_h = 30, input_w = 23, filt_k = 20, filt_h = 7,
//@   filt_w = 7, stride_h = 2, stride_w = 2, padding_h = 3, padding_w = 3
//@ sample: input_n = 3, input_c = 4, input_h = 81, input_w = 79, filt_k = 260, groups = 2

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
convolve(global const ELEMENT *restrict input, global const ELEMENT *restrict weights,
         global float *restrict partial, OUTPUT_PARAMETERS, int images, int planes, int input_h,
         int input_w, int filters, int output_h, int output_w, int padding_h, int padding_w,
         int groups, int span) {
  local Tiles tiles;
  const int group = (uint)get_group_id(2) % groups, part = (uint)get_group_id(2) / groups;
  const int pixels = output_h * output_w, depth = planes * PACK * FILTER_H * FILTER_W;
  const int group_pitch = planes * input_h * input_w, begin = part * span;
  const Operands operands = {.left = weights + group * filters * depth,
                             .right = input + group * group_pitch * PACK,
                             .rows = filters,
                             .columns = images * pixels,
                             .left_pitch = depth,
                             .image_pitch = groups * group_pitch,
                             .input_h = input_h,
                             .input_w = input_w,
                             .pixels = pixels,
                             .output_w = output_w,
                             .padding_h = padding_h,
                             .padding_w = padding_w};
  float4 sums[ITEM_ROWS][ITEM_QUADS];
  multiply_tile(&operands, begin, begin + min(span, depth - begin), &tiles, sums);

  if (IS_SPLIT)
    partial += part * groups * filters * operands.columns;
  UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
    UNROLLED for (int lane = 0; lane < (WHOLE_QUADS ? 1 : 4); ++lane) {
      const uint column = column_of(j) + lane;
      if (column >= operands.columns)
        continue;
      const int first = column / pixels * groups * filters * pixels + column % pixels;
      float4 values[ITEM_ROWS];
      UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
        const int filter = group * filters + min(row_of(i), filters - 1);
        const int at = first + filter * pixels;
        values[i] = WHOLE_QUADS ? sums[i][j] : component(sums[i][j], lane);
        if (!IS_SPLIT && (!HAS_ADDEND || row_of(i) < filters))
          values[i] = WHOLE_QUADS ? finish4(values[i], filter, at, OUTPUT_ARGUMENTS)
                                  : finish(values[i].x, filter, at, OUTPUT_ARGUMENTS);
      }
      UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
        if (row_of(i) >= filters)
          continue;
        const int at = first + (group * filters + row_of(i)) * pixels;
        if (IS_SPLIT && WHOLE_QUADS)
          store_floats(partial, at, values[i]);
        else if (IS_SPLIT)
          partial[at] = values[i].x;
        else if (WHOLE_QUADS)
          store4(output, at, values[i]);
        else
          store(output, at, values[i].x);
      }
    }
}

kernel void finish_parts(global const float *restrict partial, OUTPUT_PARAMETERS, int count,
                         int parts, int filt_k, int pixels) {
  const uint at = get_global_id(0);
  if (at < count) {
    const float sum = sum_of_parts(partial, at, count, parts);
    store(output, at, finish(sum, at / pixels % filt_k, at, OUTPUT_ARGUMENTS));
  }
}
