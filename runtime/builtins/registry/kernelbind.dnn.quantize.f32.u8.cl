//@ entry: 1
//@ name: kernelbind.dnn.quantize.f32.u8
//@ summary: output = input / scale + zero_point, which saturates

#define NAME kernelbind_dnn_quantize_f32_u8
#define QUANTIZED uchar
#define SATURATE convert_uchar_sat
#include "common/quantize.h"
