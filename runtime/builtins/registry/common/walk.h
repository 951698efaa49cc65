//@ detail: There are six axes, of which axis 0 is the fastest; those not needed have size 1. An
//@   element lies at the buffer's offset plus the sum of its indices times the buffer's strides. An
//@   input's stride may be 0, which repeats it, or negative.
//@ require: min(size0, size1, size2, size3, size4, size5) > 0, "sizes must be positive"
//@ let: count = size0 * size1 * size2 * size3 * size4 * size5
//@ require: count <= 2147483647, "there are too many elements"
//@ range: size0, size1, size2 * size3 * size4 * size5
//@ usual: size1 = 1, size2 = 1, size3 = 1, size4 = 1, size5 = 1
//@ sample: size0 = 1
//@ sample: size0 = random(200, 300), size1 = 3, size2 = 2
//@ sample: size0 = 5, size1 = 2, size2 = 3, size3 = 4, size4 = 2, size5 = 3
#include "axes.h"
