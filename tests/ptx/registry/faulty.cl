// A copy through local memory, with one of the faults that the emulator must find.
//@ tuned: 1
//@ name: faulty
//@ serves: pocl.copy.i8
//@ when: count == 1024
//@ define: IS_HALF = 0
//@ pass: copy(input, output) global(64) local(64)
//@ sample: count = 1024
#include "tuned/gpu/tensor/instructions.h"

#ifndef FAULT
#define FAULT 0
#endif

kernel void copy(global const uint4 *input, global uint4 *output) {
  local uint4 packets[64];
  const uint own = get_local_id(0);
  copy_packet(address_of(packets + 63 - own), (global const char *)(input + 63 - own) + (FAULT == 1),
              true, false);
  end_copies();
  if (FAULT != 2)
    await_copies(0);
  if (FAULT != 3)
    barrier(CLK_LOCAL_MEM_FENCE);
  output[own] = packets[own];
}
