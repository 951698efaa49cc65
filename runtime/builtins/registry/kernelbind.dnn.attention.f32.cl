//@ entry: 1
//@ name: kernelbind.dnn.attention.f32
//@ summary: Scaled dot-product attention

#define NAME kernelbind_dnn_attention_f32
#include "common/attention.h"
