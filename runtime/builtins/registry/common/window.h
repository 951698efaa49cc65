// A window that slides over planes with no padding. The range implies the size of the input.
//@ range: any output_w, any output_h, any planes
//@ require: min(window_size_x, window_size_y, stride_x, stride_y) > 0,
//@   "windows and strides must be positive"
//@ let: input_w = output_w > 0 ? (output_w - 1) * stride_x + window_size_x : 0,
//@   input_h = output_h > 0 ? (output_h - 1) * stride_y + window_size_y : 0
//@ length: output = planes * output_h * output_w
//@ usual: window_size_x = 3, window_size_y = 2, stride_x = 1, stride_y = 1
//@ sample: output_w = 1, output_h = 1, planes = 1, window_size_x = 1, window_size_y = 1
//@ sample: output_w = 13, output_h = 7, planes = 5
//@ sample: output_w = random(2, 9), output_h = random(2, 9), planes = 3, stride_x = 2, stride_y = 3

/// The index in the input of the first element of this work-item's window in a plane.
size_t window_start(size_t plane, size_t input_w, size_t input_h, uint stride_x, uint stride_y) {
  return (plane * input_h + get_global_id(1) * stride_y) * input_w + get_global_id(0) * stride_x;
}

size_t output_index(void) {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
         get_global_id(0);
}
