//@ tuned: 1
//@ serves: khronos.openvx.tensor_convert_depth
#include "pixels.h"
//@ define: TO_FLOAT = output_type == 3,
//@   A = input_type == 0 ? "uchar" : input_type == 1 ? "char" :
//@     input_type == 2 ? "short" : "float",
//@   OUT = output_type == 0 ? "uchar" : output_type == 1 ? "char" :
//@     output_type == 2 ? "short" : "float"
//@ pass: map(input, input_offset / input_size, input_pitch / input_size, null, 0, 0, output,
//@   output_offset / output_size, output_pitch / output_size, width, height, norm, offset,
//@   saturate) global(items_x, items_y) local(group_x, group_y)
#include "openvx/pointwise/truncate.h"

#define PARAMETERS , float norm, float offset, int saturate
#if TO_FLOAT
#define APPLY(a, b, out) *out = (*a - offset) / norm
#else
#define APPLY(a, b, out) *out = NARROW(OUT, truncated((*a - offset) / norm), saturate)
#endif
#include "map.h"
