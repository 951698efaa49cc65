// Any convolution, as a product whose left operand is gathered from the input. A long sum with too
// few tiles to fill the device is cut into parts, which a second pass adds in order.
//@ tuned: 1
//@ name: implicit_gemm
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.*
#include "layer.h"
//@ let: rows = output_pixels, columns = filters, batch = groups, may_split = 1,
//@   depth = round_up(filt_c, 4) * filt_h * filt_w
//@ define: IS_POINTWISE = is_pointwise, IS_SCALED = scale_input, IS_PARTIAL = 0,
//@   WIDE_INPUT = is_input_aligned && filt_c % 4 == 0,
//@   WIDE_OUTPUT = is_output_aligned && filters % 4 == 0
#include "tiles.h"
//@ define: OUTPUT_QUADS = ROUND_QUADS
#include "output.h"
#include "product.h"
//@ let: group_quads = ceil_div(filters, 4), part_quads = rows * groups * group_quads
//@ scratch: partial = parts > 1 ? 16 * parts * part_quads : 0
//@ prepare: pack(weights, packed, filters, filt_c, filt_h * filt_w, tiles_across, steps,
//@   packed_count) global(round_up(packed_count, 256)) local(256)
//@ pass: convolve(input, input_scale, packed, partial, output, bias, residual, output_offset,
//@   output_pitch, residual_mode, activation, activation_a, activation_b, input_offset,
//@   input_pitch, input_h, input_w, output_h, output_w, filt_c, filt_h, filt_w, stride_h, stride_w,
//@   dilation_h, dilation_w, padding_h, padding_w, rows, filters, tiles_across, steps, part_steps)
//@   global(tiles_down * tiles_across * ITEMS, groups, parts) local(ITEMS, 1, 1)
//@ pass: add_parts(partial, output, bias, residual, output_offset, output_pitch, residual_mode,
//@   activation, activation_a, activation_b, groups, filters, part_quads, parts)
//@   global(round_up(part_quads, 128)) local(128) if(parts > 1)
// On any device, each sample takes another tile, and the last has its sum cut into parts.
//@ sample: input_c = 60, input_h = 3, input_w = 5, filt_k = 13
//@ sample: input_n = device.compute_units, input_c = 12, input_h = 13, input_w = 22, filt_k = 60,
//@   residual_mode = 1, activation = 8
//@ sample: input_n = device.compute_units, input_c = 19, input_h = 11, input_w = 23, filt_k = 21,
//@   filt_h = 1, filt_w = 1, padding_h = 0, padding_w = 0
//@ sample: input_n = device.compute_units, input_c = 248, input_h = 3, input_w = 13, filt_k = 28,
//@   filt_h = 1, filt_w = 1, padding_h = 0, padding_w = 0, scale_input = 1, input_offset = 4,
//@   input_pitch = 256, output_offset = 8, output_pitch = 40
//@ sample: input_c = 1100, input_h = 7, input_w = 9, filt_k = 62, residual_mode = 3

kernel void pack(global const ELEMENT *restrict weights, global float *restrict packed, int filters,
                 int filt_c, int taps, int tiles_across, int steps, int count) {
  const int id = get_global_id(0), channels = (filt_c + 3) & ~3;
  if (id >= count)
    return;
  const int3 at = find_packed(id, tiles_across, steps);
  const int filter = at.x * filters + at.z, tap = at.y / channels, c = at.y % channels;
  const bool is_weight = at.z < filters && tap < taps && c < filt_c;
  packed[id] = is_weight ? load(weights, (filter * filt_c + c) * taps + tap) : 0;
}

kernel void add_parts(global const float *restrict partial, OUTPUT_PARAMETERS, int groups,
                      int filters, int count, int parts) {
  const uint id = get_global_id(0), group_quads = (filters + 3) / 4, line = id / group_quads;
  if (id >= count)
    return;
  const int group = line % groups, column = id % group_quads * 4, filter = group * filters + column;
  Quads quads = {{load_biases(bias, filter, (group + 1) * filters)},
                 {line / groups * output_pitch + filter},
                 {filters - column}};
#pragma unroll 8
  for (int part = 0; part < parts; ++part)
    quads.values[0] += load_floats(partial, 4 * (part * count + id));
  finish_quads(&quads, 1, OUTPUT_ARGUMENTS);
}
