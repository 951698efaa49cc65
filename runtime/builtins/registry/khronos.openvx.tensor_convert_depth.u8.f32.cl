//@ entry: 1
//@ name: khronos.openvx.tensor_convert_depth.u8.f32
//@ alias: org.khronos.openvx.tensor_convert_depth.wrap.u8.f32
//@ summary: output = (input - offset) / norm
//@ detail: The difference is rounded to nearest even, and the quotient is within 2.5 ulp.
//@ range: any width, any height, any depth
//@ let: count = width * height * depth
//@ require: norm != 0, "norm must not be zero"
//@ length: input = count, output = count
//@ tolerance: relative = 5.0 / (1 << 23)
//@ usual: height = 1, depth = 1, norm = uniform(0.5, 255), offset = uniform(-10, 128)
//@ sample: width = 1
//@ sample: width = 4099, norm = 255, offset = 0
//@ sample: width = 13, height = 7, depth = 3

kernel void khronos_openvx_tensor_convert_depth_u8_f32(global const uchar *input,
                                                       global float *output, float norm,
                                                       float offset) {
  const size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
                   get_global_id(0);
  output[i] = (input[i] - offset) / norm;
}
