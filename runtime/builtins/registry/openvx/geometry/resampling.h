// An output of the range's size, from an input of any size.
#include "openvx/planes/range.h"
//@ require: min(input_width, input_height) > 0 && max(input_width, input_height) <= 1 << 24,
//@   "the input's sides must be from 1 to 2^24"
//@ let: input_row = input_width, output_row = width
//@ usual: input_width = random(30, 200), input_height = random(2, 9), interpolation = height % 2
#include "openvx/planes/input.h"
#include "openvx/planes/output.h"
#include "openvx/planes/border.h"
#include "openvx/planes/plane.h"
#include "interpolate.h"
