// Winograd's F(4x4, 3x3), from Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks".
// A patch of 4 x 4 outputs takes 36 multiplications a channel in place of 144. Each of the 36 is a
// product of a filters x channels matrix and a channels x patches one.
//@ tuned: 1
//@ name: winograd
//@ serves: pocl.dnn.conv2d.nchw.f32, kernelbind.dnn.conv2d.fused.nchw.f32
//@ priority: 20
#include "conv_output.h"
//@ when: filt_h == 3 && filt_w == 3 && max(stride_h, stride_w, dilation_h, dilation_w, groups) == 1
//@ let: patches = input_n * ceil_div(output_h, 4) * ceil_div(output_w, 4)
// With less, the transforms cost more than they save.
//@ when: min(input_c, filt_k) >= 32 && patches >= 64 && patches * input_c >= 16384
//@ let: rows = filt_k, columns = round_up(patches, 4), depth = input_c, batch = 36, may_split = 0
//@ when: 36 * max(rows * depth, rows * columns, depth * columns) < 2000000000
//@ define: LEFT_WIDTH = depth % 4 == 0 ? 4 : 1, RIGHT_WIDTH = 4, WHOLE_PATCHES = output_w % 4 == 0
#include "matrix_operands.h"
//
#include "float_tiles.h"
//@ keep: left = 4 * 36 * rows * depth
//@ scratch: right = 4 * 36 * depth * columns, products = 4 * 36 * rows * columns
//@ prepare: transform_weights(weights, left, rows * depth)
//@   global(round_up(rows * depth, 128)) local(128)
//@ pass: transform_input(input, right, input_n, input_c, input_h, input_w, output_h, output_w,
//@   padding_h, padding_w, columns) global(round_up(depth * columns, 128)) local(128)
//@ pass: multiply(left, right, products, rows, columns, depth, depth, columns, span, 1)
//@   global(tiles_across * ITEMS, tiles_down, 36) local(ITEMS, 1, 1)
//@ pass: transform_output(products, output, null, output, alpha, beta, input_n, filt_k, output_h,
//@   output_w, columns) global(round_up(rows * columns, 128)) local(128) if(!IS_FUSED)
//@ pass: transform_output(products, output, bias, residual, activation_a, activation_b, input_n,
//@   filt_k, output_h, output_w, columns) global(round_up(rows * columns, 128)) local(128)
//@   if(IS_FUSED)
//@ sample: input_n = 5, input_c = 67, input_h = 25, input_w = 26, filt_k = 37
//@ sample: input_n = 2, input_c = 128, input_h = 29, input_w = 34, filt_k = 72, padding_h = 2,
//@   padding_w = 0
#include "matrix_product.h"
//@ define: PATCH = 4
#include "winograd.h"

kernel void transform_weights(global const float *restrict weights, global float *restrict left,
                              int count) {
  const int id = get_global_id(0);
  if (id >= count)
    return;
  float v[36];
  spread_filter(v, weights + id * 9);
  UNROLLED for (int i = 0; i < 36; ++i)
    left[i * count + id] = v[i];
}

kernel void transform_input(global const float *restrict input, global float *restrict right,
                            int images, int channels, int input_h, int input_w, int output_h,
                            int output_w, int padding_h, int padding_w, int columns) {
  const uint id = get_global_id(0), channel = id / columns;
  if (channel >= channels)
    return;
  const Patch patch = find_patch(id % columns, output_h, output_w);
  const uint plane = patch.image * channels + channel;
  float v[36];
  UNROLLED for (int i = 0; i < 36; ++i) {
    const uint y = patch.y - padding_h + i / 6, x = patch.x - padding_w + i % 6;
    const bool is_inside = (patch.image < images) & (y < input_h) & (x < input_w);
    v[i] = is_inside ? input[(plane * input_h + y) * input_w + x] : 0;
  }
  spread_patch(v);
  UNROLLED for (int i = 0; i < 36; ++i)
    right[i * channels * columns + id] = v[i];
}

kernel void transform_output(global const float *restrict products, OUTPUT_PARAMETERS, int images,
                             int filters, int output_h, int output_w, int columns) {
  const uint id = get_global_id(0), filter = id / columns;
  const Patch patch = find_patch(id % columns, output_h, output_w);
  if (filter >= filters || patch.image >= images)
    return;
  float v[36];
  UNROLLED for (int i = 0; i < 36; ++i)
    v[i] = products[i * filters * columns + id];
  collect_patch(v);

  const int corner = ((patch.image * filters + filter) * output_h + patch.y) * output_w + patch.x;
  const int height = output_h - patch.y, width = output_w - patch.x;
#if WHOLE_PATCHES
  float4 lines[4];
  UNROLLED for (int y = 0; y < 4; ++y)
    if (y < height)
      lines[y] = finish4((float4)(v[y * 6], v[y * 6 + 1], v[y * 6 + 2], v[y * 6 + 3]), filter,
                         corner + y * output_w, OUTPUT_ARGUMENTS);
  UNROLLED for (int y = 0; y < 4; ++y)
    if (y < height)
      store4(output, corner + y * output_w, lines[y]);
#else
  float values[16];
  UNROLLED for (int i = 0; i < 16; ++i)
    if (i / 4 < height && i % 4 < width)
      values[i] = finish(v[i / 4 * 6 + i % 4], filter, corner + i / 4 * output_w + i % 4,
                         OUTPUT_ARGUMENTS);
  UNROLLED for (int i = 0; i < 16; ++i)
    if (i / 4 < height && i % 4 < width)
      output[corner + i / 4 * output_w + i % 4] = values[i];
#endif
}
