// Winograd's convolution, as in ../conv_winograd.cl. Between the transforms lies a 1 x 1
// convolution, with a pixel for each patch and a group for each point of a transformed patch.
//@ tuned: 1
//@ name: winograd
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.f32
//@ priority: 10
#include "layer.h"
//@ when: filt_h == 3 && filt_w == 3 && max(stride_h, stride_w, dilation_h, dilation_w, groups) == 1
//@ when: !scale_input && input_c % 4 == 0
// With less work, two more launches cost more than they save. With fewer channels and filters, the
// transforms' traffic does.
//@ let: pays = output_pixels * input_c * filt_k >= 1 << 24 &&
//@   input_c * filt_k >= 20 * (input_c + filt_k)
//@ when: pays
// Larger patches take fewer multiplications, but their weights take longer to read.
//@ define: PATCH = output_pixels >= 288 ? 4 : 2
//@ let: rows = input_n * ceil_div(output_h, PATCH) * ceil_div(output_w, PATCH), depth = input_c,
//@   columns = round_up(filt_k, 4), batch = (PATCH + 2) * (PATCH + 2), may_split = 0
//@ when: batch * rows * max(depth, columns) < 2000000000
//@ define: IS_POINTWISE = 1, IS_SCALED = 0, WIDE_INPUT = 1, WIDE_OUTPUT = 0,
//@   IS_PARTIAL = 1, OUTPUT_QUADS = PATCH
#include "output.h"
#include "tiles.h"
//
#include "product.h"
#include "tuned/gpu/winograd.h"
//@ scratch: spread = 4 * batch * rows * depth, products = 4 * batch * rows * columns
//@ prepare: transform_weights(weights, packed, filt_k, input_c, tiles_across, steps,
//@   packed_count / batch) global(round_up(packed_count / batch, 128)) local(128)
//@ pass: transform_input(input, spread, input_offset, input_pitch, input_c, input_h, input_w,
//@   output_h, output_w, padding_h, padding_w, rows * depth)
//@   global(round_up(rows * depth, 128)) local(128)
//@ pass: convolve(spread, null, packed, products, null, null, null, 0, 0, 0, 0, 0.0, 0.0, 0,
//@   batch * depth, 1, rows, 1, rows, depth, 1, 1, 1, 1, 1, 1, 0, 0, rows, columns, tiles_across,
//@   steps, steps) global(tiles_down * tiles_across * ITEMS, batch, 1) local(ITEMS, 1, 1)
//@ pass: transform_output(products, output, bias, residual, output_offset, output_pitch,
//@   residual_mode, activation, activation_a, activation_b, filt_k, output_h, output_w, columns,
//@   rows * columns) global(round_up(rows * columns, 128)) local(128)
//@ sample: input_c = 260, input_h = 15, input_w = 17, filt_k = 255, residual_mode = 1
//@ sample: input_n = 3, input_c = 68, input_h = 35, input_w = 37, filt_k = 70, padding_h = 2,
//@   padding_w = 0, input_offset = 3, input_pitch = 73, output_offset = 1, output_pitch = 72,
//@   activation = 2

kernel void transform_weights(global const float *restrict weights, global float *restrict packed,
                              int filters, int channels, int tiles_across, int steps, int count) {
  const int id = get_global_id(0);
  if (id >= count)
    return;
  const int3 at = find_packed(id, tiles_across, steps);
  float v[POINTS] = {0};
  if (at.y < channels && at.z < filters)
    spread_filter(v, weights + (at.z * channels + at.y) * 9);
  UNROLLED for (int i = 0; i < POINTS; ++i)
    packed[i * count + id] = v[i];
}

kernel void transform_input(global const float *restrict input, global float *restrict spread,
                            int input_offset, int input_pitch, int channels, int input_h,
                            int input_w, int output_h, int output_w, int padding_h, int padding_w,
                            int count) {
  const uint id = get_global_id(0);
  if (id >= count)
    return;
  const Patch patch = find_patch(id / channels, output_h, output_w);
  const uint top = patch.y - padding_h, left = patch.x - padding_w;
  const uint corner =
      input_offset + ((patch.image * input_h + top) * input_w + left) * input_pitch + id % channels;
  float v[POINTS];
  UNROLLED for (uint i = 0; i < POINTS; ++i) {
    const bool is_inside = (top + i / SIDE < input_h) & (left + i % SIDE < input_w);
    v[i] = is_inside ? input[corner + (i / SIDE * input_w + i % SIDE) * input_pitch] : 0;
  }
  spread_patch(v);
  UNROLLED for (int i = 0; i < POINTS; ++i)
    spread[(id / channels * POINTS + i) * channels + id % channels] = v[i];
}

// A quad here is a row of a patch.
kernel void transform_output(global const float *restrict products, OUTPUT_PARAMETERS, int filters,
                             int output_h, int output_w, int columns, int count) {
  const uint id = get_global_id(0), filter = id % columns;
  if (id >= count || filter >= filters)
    return;
  const Patch patch = find_patch(id / columns, output_h, output_w);
  float v[POINTS];
  UNROLLED for (int i = 0; i < POINTS; ++i)
    v[i] = products[(id / columns * POINTS + i) * columns + filter];
  collect_patch(v);
  Quads quads;
  EACH_QUAD {
    const float *line = v + i * SIDE;
    const uint y = patch.y + i;
    quads.values[i] = (float4)(line[0], line[1], line[2], line[3]) + bias[filter];
    quads.places[i] = ((patch.image * output_h + y) * output_w + patch.x) * output_pitch + filter;
    quads.counts[i] = y < output_h ? min(PATCH, output_w - patch.x) : 0;
  }
  finish_quads(&quads, output_pitch, OUTPUT_ARGUMENTS);
}
