//@ entry: 1
//@ name: kernelbind.tensor.copy.f32
//@ summary: Copies a tensor from one set of strides to another

#define NAME kernelbind_tensor_copy_f32
#define ELEMENT float
#include "common/copy.h"
