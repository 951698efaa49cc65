//@ entry: 1
//@ name: kernelbind.dnn.dequantize.i8.f32
//@ summary: output = (input - zero_point) * scale

#define NAME kernelbind_dnn_dequantize_i8_f32
#define QUANTIZED char
#include "common/dequantize.h"
