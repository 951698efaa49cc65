#include "kernels.kb.h"

__attribute__((visibility("default"))) int FUNCTION(int value) {
  const kb_launch how = {.global = kb_range1(1)};
  cl_mem x = NULL;
  const int failed = kb_create_buffer(NULL, 0, sizeof value, &value, &x) ||
                     kernels_scale(&how, x) || kb_read_buffer(NULL, x, 0, sizeof value, &value);
  clReleaseMemObject(x);
  return failed ? -1 : value;
}
