//@ entry: 1
//@ name: kernelbind.image.to_tensor.f32
//@ summary: Converts a colour image to RGB, scales it, and writes planes of (value - mean) / norm
//@ detail: The planes of red, green and blue are output_plane apart. Scaling is bilinear, as in
//@   khronos.openvx.scale_image.u8 with repeated edges, but its results are not rounded.
#include "openvx/planes/range.h"
//@ require: min(input_width, input_height) > 0 && max(input_width, input_height) <= 1 << 24,
//@   "the input's sides must be from 1 to 2^24"
#include "frame.h"
//@ require: norm_r != 0 && norm_g != 0 && norm_b != 0, "norms must not be zero"
//@ let: extent = max(height - 1, 0) * output_pitch + width
//@ require: output_offset >= 0 && output_pitch >= width && output_plane >= extent,
//@   "output_offset must not be negative, and the output's rows and planes must not overlap"
//@ length: output = output_offset + 2 * output_plane + extent
// One level, by which a colour may be rounded the other way.
//@ tolerance: absolute = 0.02
//@ usual: input_width = random(30, 100), input_height = random(2, 9), output_offset = 3,
//@   output_pitch = 90, output_plane = 700, mean_r = 124.0, mean_g = 116.0, mean_b = 104.0,
//@   norm_r = 58.0, norm_g = 57.0, norm_b = 56.0
//@ sample: width = 33, height = 5, format = 0
#include "to_tensor.h"

kernel void kernelbind_image_to_tensor_f32(PLANES, int format, int bt601, int restricted,
                                           int input_width, int input_height, PLANE(float, output),
                                           int output_plane, NORMS) {
  write_normalised(FRAME(format, bt601, restricted), input_width, input_height,
                   scaled_position(get_global_id(0), input_width, get_global_size(0)),
                   scaled_position(get_global_id(1), input_height, get_global_size(1)),
                   &HERE(output), output_plane, mean_r, mean_g, mean_b, norm_r, norm_g, norm_b);
}
