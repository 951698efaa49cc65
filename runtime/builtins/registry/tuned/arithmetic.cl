// A GPU reaches its memory's bandwidth only if each work-item moves 16 bytes of each buffer.
//@ tuned: 1
//@ name: vectors
//@ serves: pocl.arith.add.*, pocl.arith.mul.*, pocl.arith.sqrt.f32, pocl.arith.abs.f32, pocl.copy.i8
//@ suits: device.kind == "gpu"
//@ let: is_binary = matches(entry, "*.add.*") || matches(entry, "*.mul.*")
//@ define: LANES = type(output) == "char" ? 16 : type(output) == "short" ? 8 : 4
// Unsigned vectors wrap, and are not promoted.
//@ define: SCALAR = type(output) == "char" ? "uchar" : type(output) == "short" ? "ushort"
//@   : type(output) == "int" ? "uint" : "float"
//@ define: RESULT = matches(entry, "*.add.*") ? "a + b" : matches(entry, "*.mul.*") ? "a * b"
//@   : matches(entry, "*.sqrt.*") ? "sqrt(a)" : matches(entry, "*.abs.*") ? "fabs(a)" : "a"
//@ define: IS_BINARY = is_binary
//@ let: group = min(256, device.max_group_items), items = round_up(ceil_div(count, LANES), group)
//@ pass: vectors(input1, input2, output, long(count)) global(items) local(group) if(is_binary)
//@ pass: vectors(input, null, output, long(count)) global(items) local(group) if(!is_binary)

#include "common/wide.h"
typedef WIDE(SCALAR, LANES) vector;

kernel void vectors(global const SCALAR *first, global const SCALAR *second, global SCALAR *output,
                    long count) {
  const long start = get_global_id(0) * LANES;
  // A buffer over the host's memory need not be aligned.
  const bool is_aligned = ((size_t)first | (size_t)second | (size_t)output) % sizeof(vector) == 0;
  if (is_aligned && start + LANES <= count) {
    const vector a = *(global const vector *)(first + start);
    const vector b = IS_BINARY ? *(global const vector *)(second + start) : a;
    *(global vector *)(output + start) = RESULT;
    return;
  }
  for (long i = start; i < min(start + LANES, count); ++i) {
    const vector a = (vector)(first[i]), b = (vector)(IS_BINARY ? second[i] : first[i]);
    output[i] = (RESULT).s0;
  }
}
