#include "kernels.kb.h"

int solve(int value) {
  const kb_launch how = {.global = kb_range1(1)};
  cl_mem x = NULL;
  if (!kb_default_device())
    return 0;
  int failed = kb_create_buffer(NULL, 0, sizeof value, &value, &x) || kernels_twice(&how, x);
#ifdef CALLS_OPENCL
  failed |=
      clEnqueueReadBuffer(kb_default_queue(), x, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
#else
  failed |= kb_read_buffer(NULL, x, 0, sizeof value, &value);
#endif
  return failed || clReleaseMemObject(x) ? -1 : value;
}
