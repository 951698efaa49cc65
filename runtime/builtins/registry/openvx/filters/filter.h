#include "openvx/planes/unary.h"
#include "openvx/planes/border.h"
#include "formulas.h"

kernel void NAME(PLANE(const uchar, input), PLANE(uchar, output), int border) {
  int window[9];
  read_window(IMAGE(input, get_global_size(0), get_global_size(1), border), get_global_id(0),
              get_global_id(1), window);
  HERE(output) = FORMULA(window);
}
