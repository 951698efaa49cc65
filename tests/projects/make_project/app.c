#include "scale.kb.h"

#include <stdio.h>

int main(void) {
  cl_int value = 0;
  cl_mem out = clCreateBuffer(kb_default_context(), CL_MEM_WRITE_ONLY, sizeof value, NULL, NULL);
  const kb_launch how = {.global = kb_range1(1)};
  if (scale_apply(&how, 21, out) != CL_SUCCESS) {
    puts(kb_last_error());
    return 1;
  }
  clEnqueueReadBuffer(kb_default_queue(), out, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
  printf("%d\n", value);
  clReleaseMemObject(out);
  return 0;
}
