// An input and an output of the range's size.
#include "range.h"
//@ let: input_row = width, input_height = height, output_row = width
#include "input.h"
#include "output.h"
#include "plane.h"
