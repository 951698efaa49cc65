// A colour image of input_width x input_height pixels, in up to three planes.
//@ detail: format is 0 for RGB, 1 for RGBX, 2 for NV12, 3 for NV21, 4 for UYVY, 5 for YUYV, 6 for
//@   IYUV and 7 for YUV4. Planes that it lacks may be null. Pixels that share U and V each take
//@   them as they are. YUV follows BT.709 unless bt601 is set, and spans 0 to 255 unless restricted
//@   is set.
//@ require: format >= 0 && format <= 7, "format must be from 0 to 7"
//@ let: pairs = ceil_div(input_width, 2),
//@   row0 = format < 2 ? (3 + format) * input_width : format / 2 == 2 ? 4 * pairs : input_width,
//@   row1 = format / 2 == 1 ? 2 * pairs : format == 6 ? pairs : format == 7 ? input_width : 0,
//@   row2 = format >= 6 ? row1 : 0,
//@   last_chroma = max(input_height - 1, 0) / (format == 7 ? 1 : 2)
//@ require: min(plane0_offset, plane1_offset, plane2_offset) >= 0 && plane0_pitch >= row0 &&
//@   plane1_pitch >= row1 && plane2_pitch >= row2,
//@   "a plane's offset must not be negative, nor its pitch less than a row"
//@ length: plane0 = plane0_offset + max(input_height - 1, 0) * plane0_pitch + row0,
//@   plane1 = row1 ? plane1_offset + last_chroma * plane1_pitch + row1 : 0,
//@   plane2 = row2 ? plane2_offset + last_chroma * plane2_pitch + row2 : 0
//@ usual: format = 2, bt601 = 0, restricted = 0, plane0_offset = height % 2, plane0_pitch = 400,
//@   plane1_offset = 16, plane1_pitch = 208, plane2_offset = 1, plane2_pitch = 201
#include "openvx/planes/plane.h"
#include "formulas.h"
