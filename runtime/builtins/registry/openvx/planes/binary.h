// Two inputs and an output of the range's size.
#include "range.h"
//@ let: output_row = width, last_row = max(height - 1, 0)
//@ require: min(input1_offset, input2_offset) >= 0 && min(input1_pitch, input2_pitch) >= width,
//@   "an input's offset must not be negative, nor its pitch less than a row"
//@ length: input1 = input1_offset + last_row * input1_pitch + width,
//@   input2 = input2_offset + last_row * input2_pitch + width
//@ usual: input1_offset = height % 2 ? 3 : 16, input1_pitch = 96, input2_offset = 0,
//@   input2_pitch = 112 + height % 2
#include "output.h"
#include "plane.h"
