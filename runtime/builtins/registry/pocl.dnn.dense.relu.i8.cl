//@ entry: 1
//@ name: pocl.dnn.dense.relu.i8
//@ summary: Quantised dense layer with bias and ReLU
//@ detail: weights is outputs x input_size. sum is the bias plus the products, and wraps in 32
//@   bits; an input's zero point belongs in the bias. output = max(sum, 0) * scale / 2^shift,
//@   rounded to nearest with halves up, plus zero_point, less output_minus, and saturates. The two
//@   are unsigned, so a negative zero point is an output_minus.
//@ range: any outputs
//@ require: shift <= 62, "shift must be at most 62"
//@ length: input = input_size, weights = outputs * input_size, output = outputs, bias = outputs
//@ usual: scale = random(1 << 30, (1 << 32) - 1), shift = 41, zero_point = random(0, 20),
//@   output_minus = random(0, 148)
//@ sample: outputs = 1, input_size = 1, scale = 1, shift = 0
//@ sample: outputs = 37, input_size = 131
//@ sample: outputs = 64, input_size = 256
//@ data: bias = random(-20000, 40000)

kernel void pocl_dnn_dense_relu_i8(global const char *input, global const char *weights,
                                   global char *output, global const int *bias, uint scale,
                                   uint shift, uint zero_point, uint output_minus,
                                   uint input_size) {
  const size_t row = get_global_id(0);
  uint sum = bias[row];
  for (uint i = 0; i < input_size; ++i)
    sum += input[i] * weights[row * input_size + i];
  const ulong scaled = ((ulong)max(as_int(sum), 0) * scale + ((1UL << shift) >> 1)) >> shift;
  output[row] = convert_char_sat((long)scaled - output_minus + zero_point);
}
