//@ entry: 1
//@ name: khronos.openvx.scale_image.nn.u8
//@ alias: org.khronos.openvx.scale_image.nn.u8
//@ summary: Scales planes to the nearest pixel
//@ detail: A scale is the input's size over the output's. Column x takes the input's column
//@   floor((x + 0.5) * width_scale), computed in float, and rows likewise. Edges replicate.
//@ differs: device.platform == "Portable Computing Language",
//@   "PoCL's is wrong for images that are not square"
#include "common/scale_image.h"

kernel void khronos_openvx_scale_image_nn_u8(global const uchar *input, global uchar *output,
                                             float width_scale, float height_scale, int input_width,
                                             int input_height) {
  const float x = floor((get_global_id(0) + 0.5f) * width_scale);
  const float y = floor((get_global_id(1) + 0.5f) * height_scale);
  output[output_index()] = pixel(input, x, y, input_width, input_height);
}
