//@ entry: 1
//@ name: kernelbind.dnn.conv2d.pitched.nhwc.i8
//@ summary: A quantised layer of a network, with channels last at any pitch
#include "common/conv2d_integer.h"
//@ detail: To quantise v is to round it to nearest even, add a zero point, and clamp it to a range,
//@   whose least value a NaN gives. The layer's result q is float(sum) * multiplier[filter],
//@   quantised with output_zero, output_min and output_max. Its low byte is stored, so the range
//@   decides whether the output is signed, and may hold a ReLU.
//@ detail: If add_residual is 1, the output is instead fma(residual - residual_zero,
//@   residual_multiplier, (q - output_zero) * output_multiplier), quantised with total_zero,
//@   total_min and total_max. residual is laid out as output, and may be output. Otherwise it may
//@   be null.
//@ detail: An implementation may make floats of the bias and the rest of a sum before it adds them.
//@   That matters only if one of the two is beyond 2^24.
#include "common/quantized_output.h"
//@ require: min(add_residual, residual_unsigned) >= 0 && max(add_residual, residual_unsigned) <= 1,
//@   "flags must be 0 or 1"
//@ require: min(output_zero, output_min, residual_zero, total_zero, total_min) >= -128 &&
//@   max(output_zero, output_max, residual_zero, total_zero, total_max) <= 255,
//@   "zero points and ranges must be from -128 to 255"
//@ require: output_min <= output_max && total_min <= total_max, "a range must not be empty"
//@ length: multiplier = filt_k, residual = add_residual * length(output)
//@ in-place: output, residual
//@ data: multiplier = uniform(0.02, 0.06) / (terms + 20)
//@ usual: output_min = pick(-128, 0), output_max = output_min + pick(255, 200),
//@   output_zero = output_min + random(0, 160), add_residual = random(0, 1),
//@   residual_unsigned = random(0, 1), residual_zero = random(0, 99), total_min = pick(-128, 0),
//@   total_max = total_min + 255, total_zero = total_min + random(0, 160),
//@   output_multiplier = pick(0.5, uniform(0.3, 1)),
//@   residual_multiplier = pick(0.25, uniform(0, 1))
// The weights that quantisers write by default.
//@ sample 8: input_n = 2, input_c = 16, input_h = 5, input_w = 6, filt_k = 32,
//@   filt_h = repeat / 2 % 2 ? 1 : 3, filt_w = filt_h, padding_h = filt_h / 2,
//@   padding_w = padding_h, stride_h = random(1, 2), stride_w = stride_h, has_weights_zero = 0,
//@   input_unsigned = repeat % 2, add_residual = repeat / 4

kernel void kernelbind_dnn_conv2d_pitched_nhwc_i8(
    global const char *input, global const char *input_zero, global const char *weights,
    global const char *weights_zero, global const int *bias, global const float *multiplier,
    global const char *residual, global char *output, LAYER_PARAMETERS, OUTPUT_PARAMETERS) {
  const size_t at = output_index(PLACE, output_offset, output_pitch);
  const int sum = layer_sum(input, input_zero, weights, weights_zero, bias, PLACE, LAYER_ARGUMENTS);
  output[at] = (char)quantized_output(sum, multiplier[get_global_id(2) % filt_k],
                                      add_residual ? residual[at] : 0, OUTPUT_ARGUMENTS);
}
