//@ entry: 1
//@ name: kernelbind.dnn.resize.f32
//@ summary: Samples two axes at given positions, by linear interpolation
//@ detail: input is outer x input_h x input_w x inner, and output is outer x output_h x output_w x
//@   inner. rows and columns give the position in the input of each row and column of the output,
//@   and are clamped to it. At a whole position the element is taken as it is.
//@ require: min(outer, input_h, input_w, output_h, output_w, inner) > 0, "sizes must be positive"
//@ require: max(input_h, input_w) <= 1 << 24 && output_w * inner <= 2147483647,
//@   "an axis is too long"
//@ range: output_w * inner, output_h, outer
//@ length: input = outer * input_h * input_w * inner, rows = output_h, columns = output_w,
//@   output = outer * output_h * output_w * inner
//@ tolerance: absolute = 1e-6
//@ data: rows = uniform(-1, input_h + 1), columns = pick(uniform(0, input_w), random(0, input_w))
//@ sample: outer = 1, input_h = 1, input_w = 1, output_h = 2, output_w = 3, inner = 1
//@ sample 2: outer = 3, input_h = 7, input_w = 11, output_h = 16, output_w = 9,
//@   inner = 1 + 4 * repeat

float sample_line(global const float *line, float position, size_t pitch) {
  const int before = position;
  const float share = position - before, value = line[before * pitch];
  return share == 0 ? value : (1 - share) * value + share * line[(before + 1) * pitch];
}

kernel void kernelbind_dnn_resize_f32(global const float *input, global const float *rows,
                                      global const float *columns, global float *output, int outer,
                                      int input_h, int input_w, int output_h, int output_w,
                                      int inner) {
  const uint across = get_global_id(0);
  const float y = fmin(fmax(rows[get_global_id(1)], 0), input_h - 1);
  const float x = fmin(fmax(columns[across / inner], 0), input_w - 1);
  const int above = y;
  const size_t line = (size_t)input_w * inner;
  input += (get_global_id(2) * input_h + above) * line + across % inner;
  const float share = y - above, value = sample_line(input, x, inner);
  output[(get_global_id(2) * output_h + get_global_id(1)) * get_global_size(0) + across] =
      share == 0 ? value : (1 - share) * value + share * sample_line(input + line, x, inner);
}
