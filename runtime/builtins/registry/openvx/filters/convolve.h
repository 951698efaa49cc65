//@ summary: Convolves with rows x columns coefficients, and divides by 2^shift
//@ detail: This is a true convolution: the last coefficient meets the top left pixel. The quotient
//@   is rounded toward zero, and saturates.
#include "openvx/planes/unary.h"
#include "openvx/planes/border.h"
//@ require: rows % 2 == 1 && columns % 2 == 1 && max(rows, columns) <= 15,
//@   "rows and columns must be odd, and from 1 to 15"
//@ require: shift >= 0 && shift <= 31, "shift must be from 0 to 31"
//@ length: coefficients = rows * columns
//@ usual: rows = 3, columns = 5, shift = 16

kernel void NAME(PLANE(const uchar, input), PLANE(PIXEL, output), global const short *coefficients,
                 int rows, int columns, int shift, int border) {
  const Image image = IMAGE(input, get_global_size(0), get_global_size(1), border);
  const int right = get_global_id(0) + columns / 2, bottom = get_global_id(1) + rows / 2;
  int sum = 0;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      sum += coefficients[row * columns + column] * pixel(image, right - column, bottom - row);
  HERE(output) = NARROW(PIXEL, sum < 0 ? -(-sum >> shift) : sum >> shift, true);
}
