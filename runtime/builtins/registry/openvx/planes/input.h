// Whoever includes this has named input_row, the elements of a row, and input_height.
//@ require: input_offset >= 0 && input_pitch >= input_row,
//@   "input_offset must not be negative, nor input_pitch less than a row"
//@ length: input = input_offset + max(input_height - 1, 0) * input_pitch + input_row
//@ usual: input_offset = height % 2 ? 4 : 16, input_pitch = height % 2 ? 404 : 400
