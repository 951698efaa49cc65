//@ tuned: 1
//@ name: quads
#include "quads.h"

INLINE uint add_quad(uint a, uint b, uint sum) {
  const int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
  return sum + products.x + products.y + products.z + products.w;
}
