//@ tuned: 1
//@ serves: kernelbind.image.to_tensor.f32
#include "gather.h"
//@ define: FORMAT = format, BT601 = bt601 != 0, RESTRICTED = restricted != 0
//@ pass: to_tensor(plane0, plane0_offset, plane0_pitch, plane1, plane1_offset, plane1_pitch,
//@   plane2, plane2_offset, plane2_pitch, input_width, input_height, output, output_offset,
//@   output_pitch, output_plane, width, height, mean_r, mean_g, mean_b, norm_r, norm_g, norm_b)
//@   global(items_x, items_y) local(group_x, group_y)
#include "openvx/color/formulas.h"
#include "openvx/color/to_tensor.h"

KERNEL void to_tensor(PLANES, int input_width, int input_height, DISTINCT_PLANE(float, output),
                      int output_plane, int width, int height, NORMS) {
  FOR_MY_ROWS(y) FOR_MY_COLUMNS(x)
    write_normalised(FRAME(FORMAT, BT601, RESTRICTED), input_width, input_height,
                     scaled_position(x, input_width, width),
                     scaled_position(y, input_height, height), ROW(output, y) + x, output_plane,
                     mean_r, mean_g, mean_b, norm_r, norm_g, norm_b);
}
