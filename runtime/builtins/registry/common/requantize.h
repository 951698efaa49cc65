//@ detail: Each byte is signed, or unsigned if its tensor's flag is 1, and has its zero point taken
//@   off. The sum of products wraps in 32 bits. It is made a float, multiplied by the multiplier,
//@   rounded to nearest even, and added to the output's zero point, which saturates.
//@ data: multiplier = uniform(0.0002, 0.002)

#include "widen.h"

char requantize(uint sum, float multiplier, int zero_point, int is_unsigned) {
  const int value = add_sat(convert_int_sat_rte(as_int(sum) * multiplier), zero_point);
  return is_unsigned ? as_char(convert_uchar_sat(value)) : convert_char_sat(value);
}
