// One work-item reads all of the input.
//@ range: 1
//@ require: min(width, height) > 0 && width * height < 1 << 31,
//@   "the input must have from 1 to 2^31 - 1 pixels"
//@ let: input_row = width, input_height = height
#include "openvx/planes/input.h"
//@ sample: width = 1, height = 1
//@ sample: width = 300, height = 4
//@ sample: width = 71, height = 21
#include "openvx/planes/plane.h"
