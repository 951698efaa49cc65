//@ entry: 1
//@ name: khronos.openvx.scale_image.bl.u8
//@ alias: org.khronos.openvx.scale_image.bl.u8
//@ summary: Scales planes by bilinear interpolation
//@ detail: A scale is the input's size over the output's. Column x samples the input at
//@   (x + 0.5) * width_scale - 0.5, and rows likewise. Edges replicate. The result is computed in
//@   float, and rounded to nearest even.
//@ tolerance: absolute = 1
//@ differs: device.platform == "Portable Computing Language", "PoCL's reads past the image's edge"
#include "common/scale_image.h"

kernel void khronos_openvx_scale_image_bl_u8(global const uchar *input, global uchar *output,
                                             float width_scale, float height_scale, int input_width,
                                             int input_height) {
  const float x = (get_global_id(0) + 0.5f) * width_scale - 0.5f, left = floor(x);
  const float y = (get_global_id(1) + 0.5f) * height_scale - 0.5f, top = floor(y);
  float rows[2];
  for (int down = 0; down < 2; ++down) {
    const float first = pixel(input, left, top + down, input_width, input_height);
    const float second = pixel(input, left + 1, top + down, input_width, input_height);
    rows[down] = first + (second - first) * (x - left);
  }
  output[output_index()] = convert_uchar_sat_rte(rows[0] + (rows[1] - rows[0]) * (y - top));
}
