//@ range: any output_width, any output_height, any planes
//@ require: input_width > 0 && input_height > 0, "the input's size must be positive"
//@ require: width_scale > 0 && height_scale > 0 && max(width_scale, height_scale) < 1 << 31,
//@   "scales must be positive, and below 2^31"
//@ length: input = planes * input_height * input_width,
//@   output = planes * output_height * output_width
//@ usual: planes = 3, width_scale = 1.0 * input_width / output_width,
//@   height_scale = 1.0 * input_height / output_height
//@ sample: input_width = 1, input_height = 1, output_width = 3, output_height = 2, planes = 1
//@ sample: input_width = 16, input_height = 16, output_width = 8, output_height = 8
//@ sample: input_width = 37, input_height = 11, output_width = 13, output_height = 29
//@ sample: input_width = random(2, 9), input_height = random(20, 40), output_width = 17,
//@   output_height = 1

// A fused multiply-add would move some samples to another pixel.
#pragma OPENCL FP_CONTRACT OFF

/// The pixel of this work-item's plane at whole coordinates. Edges replicate.
uchar pixel(global const uchar *input, float x, float y, int width, int height) {
  const size_t column = clamp(convert_int_sat(x), 0, width - 1);
  const size_t row = clamp(convert_int_sat(y), 0, height - 1);
  return input[(get_global_id(2) * height + row) * width + column];
}

size_t output_index(void) {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
         get_global_id(0);
}
