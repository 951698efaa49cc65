//@ entry: 1
//@ name: kernelbind.dnn.quantize.f32.i8
//@ summary: output = input / scale + zero_point, which saturates

#define NAME kernelbind_dnn_quantize_f32_i8
#define QUANTIZED char
#define SATURATE convert_char_sat
#include "common/quantize.h"
