// implicit_gemm on tensor cores. Their operands move in aligned packets of 8 halves, which a
// shifted window of pixels is not, so the input and weights first have 8 channels interleaved.
// A pointwise convolution has no shifts, and can do without.
//@ tuned: 1
//@ name: tensor_cores
//@ serves: pocl.dnn.conv2d.nchw.f16
//@ priority: 10
#include "conv_output.h"
#include "conv_window.h"
//@ define: PACK = is_pointwise && pixels % 8 == 0 && filt_c % 8 == 0 ? 1 : 8
#include "conv_operands.h"
//@ let: input_packets = input_n * groups * planes * input_h * input_w,
//@   weight_packets = filt_k * depth / 8
//@ when: PACK == 1 || 8 * max(input_packets, weight_packets) < 2000000000
#include "tensor_tiles.h"
//@ keep: packed_weights = PACK == 8 ? 16 * weight_packets : 0
//@ scratch: packed_input = PACK == 8 ? 16 * input_packets : 0
//@ prepare: interleave(weights, packed_weights, filt_c, filt_h * filt_w, weight_packets)
//@   global(round_up(weight_packets, 256)) local(256) if(PACK == 8)
//@ pass: interleave(input, packed_input, filt_c, input_h * input_w, input_packets)
//@   global(round_up(input_packets, 256)) local(256) if(PACK == 8)
//@ pass: convolve(packed_input, packed_weights, partial, output, null, output, alpha, beta, input_n,
//@   planes, input_h, input_w, filters, output_h, output_w, padding_h, padding_w, groups, span)
//@   global(tiles_across * ITEMS, tiles_down, groups * parts) local(ITEMS, 1, 1) if(PACK == 8)
//@ pass: convolve(input, weights, partial, output, null, output, alpha, beta, input_n, planes,
//@   input_h, input_w, filters, output_h, output_w, padding_h, padding_w, groups, span)
//@   global(tiles_across * ITEMS, tiles_down, groups * parts) local(ITEMS, 1, 1) if(PACK == 1)
//@ pass: finish_parts(partial, output, null, output, alpha, beta, length(output), parts, filt_k,
//@   pixels) global(round_up(length(output), 256)) local(256) if(IS_SPLIT)
#include "conv_product.h"
#include "packets.h"

// From blocks of channels x area to blocks of ceil(channels / 8) x area x 8.
kernel void interleave(global const ushort *restrict source, global uint4 *restrict target,
                       int channels, int area, int packets) {
  const uint packet = get_global_id(0), planes = (channels + 7) / 8, plane = packet / area;
  const int first = plane % planes * 8;
  if (packet < packets)
    target[packet] = gather_packet(
        source + (plane / planes * channels + first) * area + packet % area, area, channels - first);
}
