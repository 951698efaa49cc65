// Any convolution, as a product whose right operand is gathered from the input.
//@ tuned: 1
//@ name: implicit_gemm
//@ serves: pocl.dnn.conv2d.nchw.f32, pocl.dnn.conv2d.nchw.f16, kernelbind.dnn.conv2d.fused.nchw.f32
#include "conv_output.h"
#include "conv_window.h"
//@ define: PACK = 1, LEFT_WIDTH = terms % 4 == 0 ? 4 : 1,
//@   RIGHT_WIDTH = is_pointwise && pixels % 4 == 0 ? 4 : 1
#include "conv_operands.h"
#include "float_tiles.h"
//@ pass: convolve(input, weights, partial, output, null, output, alpha, beta, input_n, planes,
//@   input_h, input_w, filters, output_h, output_w, padding_h, padding_w, groups, span)
//@   global(tiles_across * ITEMS, tiles_down, groups * parts) local(ITEMS, 1, 1) if(!IS_FUSED)
//@ pass: convolve(input, weights, partial, output, bias, residual, activation_a, activation_b,
//@   input_n, planes, input_h, input_w, filters, output_h, output_w, padding_h, padding_w, groups,
//@   span) global(tiles_across * ITEMS, tiles_down, groups * parts) local(ITEMS, 1, 1) if(IS_FUSED)
//@ pass: finish_parts(partial, output, null, output, alpha, beta, length(output), parts, filt_k,
//@   pixels) global(round_up(length(output), 256)) local(256) if(IS_SPLIT && !IS_FUSED)
//@ pass: finish_parts(partial, output, bias, residual, activation_a, activation_b, length(output),
//@   parts, filt_k, pixels) global(round_up(length(output), 256)) local(256)
//@   if(IS_SPLIT && IS_FUSED)
#include "conv_product.h"
