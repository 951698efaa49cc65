//@ entry: 1
//@ name: kernelbind.tensor.copy.i8
//@ summary: Copies a tensor from one set of strides to another

#define NAME kernelbind_tensor_copy_i8
#define ELEMENT char
#include "common/copy.h"
