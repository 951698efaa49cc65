// Whoever includes this has named output_row, the elements of a row.
//@ require: output_offset >= 0 && output_pitch >= output_row,
//@   "output_offset must not be negative, nor output_pitch less than a row"
//@ length: output = output_offset + max(height - 1, 0) * output_pitch + output_row
//@ usual: output_offset = height % 2 ? 8 : 32, output_pitch = height % 2 ? 356 : 352
