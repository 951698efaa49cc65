// The kernels that nhwc.h launches.
#include "tile/results.h"
#include "weights.h"
//
#include "nhwc_output.h"

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
convolve(global const ELEMENT *restrict input, global const uint4 *restrict weights,
         global const float *restrict bias, global const ELEMENT *restrict input_scale,
         global const ELEMENT *residual, global ELEMENT *output, WINDOW_PARAMETERS, uint filters,
         uint depth, uint input_offset, uint output_offset, uint output_pitch, int has_packets,
         int residual_mode, int activation, float a, float b) {
  local Memory memory;
  const uint column = tile_corner(filters).x, row = tile_corner(filters).y;
  const uint group = get_group_id(1), filter = group * filters + column;
  const uint corner = output_offset + row * output_pitch + filter;
  const Output to = {output + corner,
                     residual + corner,
                     min(rows - row, (uint)TILE_ROWS),
                     min(filters - column, (uint)TILE_COLUMNS),
                     output_pitch,
                     residual_mode,
                     activation,
                     a,
                     b};
  const float own_bias = item() < to.columns ? bias[filter + item()] : 0;
  const Left left = find_windows(input + input_offset + group * filt_c, input_scale + group * filt_c,
                              get_num_groups(1) * filt_c, row, WINDOW_ARGUMENTS);
  const Right right = find_right(weights + group * filters * depth, column, filters, depth);
  Sums sums;
  multiply_tile(&left, &right, address_of(&memory), sums);
  if (item() < TILE_COLUMNS)
    memory.biases[item()] = own_bias;
  if (has_packets)
    store_packets(&memory, sums, &to);
  else
    store_elements(&memory, sums, &to);
}
