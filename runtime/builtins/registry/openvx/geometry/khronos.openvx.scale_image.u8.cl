//@ entry: 1
//@ name: khronos.openvx.scale_image.u8
//@ summary: Scales a plane to the range's size
//@ detail: interpolation is 0 for the nearest pixel, 1 for bilinear, and 2 for the mean of the area
//@   that a pixel covers. Column x is centred on (x + 0.5) * input_width / width - 0.5, and rows
//@   likewise. Results are rounded to nearest.
#include "resampling.h"
//@ require: interpolation >= 0 && interpolation <= 2, "interpolation must be from 0 to 2"
//@ sample: width = 20, height = 2, interpolation = 2

/// How much of the input's pixel `from` lies under the output's pixel `to`, times output_size.
long overlap(long from, long to, long input_size, long output_size) {
  return min((from + 1) * output_size, (to + 1) * input_size) -
         max(from * output_size, to * input_size);
}

int mean_of_area(Image image, long x, long y, long width, long height) {
  const long area = (long)image.width * image.height;
  long sum = 0;
  for (long row = y * image.height / height; row * height < (y + 1) * image.height; ++row)
    for (long column = x * image.width / width; column * width < (x + 1) * image.width; ++column)
      sum += overlap(row, y, image.height, height) * overlap(column, x, image.width, width) *
             pixel(image, column, row);
  return (sum + area / 2) / area;
}

kernel void khronos_openvx_scale_image_u8(PLANE(const uchar, input), int input_width,
                                          int input_height, PLANE(uchar, output),
                                          int interpolation, int border) {
  const Image image = IMAGE(input, input_width, input_height, border);
  const int x = get_global_id(0), width = get_global_size(0);
  const int y = get_global_id(1), height = get_global_size(1);
  HERE(output) = interpolation == AREA
                     ? mean_of_area(image, x, y, width, height)
                     : interpolate(image, scaled_position(x, input_width, width),
                                   scaled_position(y, input_height, height), interpolation);
}
