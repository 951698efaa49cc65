/* One of two libraries whose wrappers have the same names. */
#include "module.h"

int FUNCTION(void) {
  cl_context context = NULL;
  cl_command_queue queue = NULL;
  size_t global[3] = {1, 1, 1};
  size_t local[3] = {0, 0, 0};
  int value = -1;
  meta_get_state_OpenCL(NULL, NULL, &context, &queue);
  cl_mem x = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof value, NULL, NULL);
  metacl_k_k(queue, &global, &local, NULL, 0, NULL, &x);
  clEnqueueReadBuffer(queue, x, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
  clReleaseMemObject(x);
  return value;
}
