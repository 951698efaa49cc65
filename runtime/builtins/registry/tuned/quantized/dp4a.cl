// `quads` with NVIDIA's instruction for it. It is used only on request until it has run on a GPU.
//@ tuned: 1
//@ name: dp4a
//@ needs: device.nvidia_sm >= 61
//@ suits: 0
//@ priority: 5
#include "quads.h"

INLINE uint add_quad(uint a, uint b, uint sum) {
  __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}
