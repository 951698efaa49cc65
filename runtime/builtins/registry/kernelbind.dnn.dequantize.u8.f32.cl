//@ entry: 1
//@ name: kernelbind.dnn.dequantize.u8.f32
//@ summary: output = (input - zero_point) * scale

#define NAME kernelbind_dnn_dequantize_u8_f32
#define QUANTIZED uchar
#include "common/dequantize.h"
