//@ entry: 1
//@ name: kernelbind.dnn.attention.f16
//@ summary: Scaled dot-product attention, on halves

#define NAME kernelbind_dnn_attention_f16
#define HALVES
#include "common/attention.h"
