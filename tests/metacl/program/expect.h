/* Checks and buffers for programs that are both C99 and C++11. */
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                                          \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      printf("%s:%d: expected %s\n", __FILE__, __LINE__, #condition);                              \
      exit(1);                                                                                     \
    }                                                                                              \
  } while (0)

enum { CAPACITY = 64 };

static cl_mem make_buffer(size_t size, void *data) {
  static int zeros[CAPACITY];
  cl_context context = NULL;
  EXPECT(meta_get_state_OpenCL(NULL, NULL, &context, NULL) == 0);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, data ? size : sizeof zeros,
                                 data ? data : zeros, NULL);
  EXPECT(buffer);
  return buffer;
}

static int element(cl_mem buffer, size_t index) {
  cl_command_queue queue = NULL;
  int value = 0;
  EXPECT(meta_get_state_OpenCL(NULL, NULL, NULL, &queue) == 0);
  EXPECT(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, 0,
                             NULL, NULL) == CL_SUCCESS);
  return value;
}
