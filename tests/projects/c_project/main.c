/* A program that keeps its own context, queue and buffer. */
#define CL_TARGET_OPENCL_VERSION 120
#include "scale__.kb.h"

#include <stdio.h>

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  cl_int value = 21;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem values = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);

  const kb_launch how = {.queue = queue, .global = kb_range1(1)};
  if (scale___apply(&how, values) != CL_SUCCESS) {
    puts(kb_last_error());
    return 1;
  }
  clEnqueueReadBuffer(queue, values, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
  printf("%d\n", value);
  clReleaseMemObject(values);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
