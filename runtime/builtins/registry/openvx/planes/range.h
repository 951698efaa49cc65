// A work-item for each pixel of the output. A sample of even height has aligned rows.
//@ range: any width, any height
//@ require: max(width, height) <= 1 << 30, "the range is too large"
//@ sample: width = 1, height = 1
//@ sample: width = 84, height = 4
//@ sample: width = 71, height = 3
