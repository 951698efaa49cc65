#include "calls.kb.h"
#include "contest.h"

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const cl_int status = (call);                                                                  \
    if (status != CL_SUCCESS)                                                                      \
      return status;                                                                               \
  } while (0)

#define SET(index, value) TRY(clSetKernelArg(kernel, index, sizeof(value), &(value)))
#define SET_FOUR(index, value)                                                                     \
  SET(index, value);                                                                               \
  SET((index) + 1, value);                                                                         \
  SET((index) + 2, value);                                                                         \
  SET((index) + 3, value)
#define SET_BUFFERS(index)                                                                         \
  SET(index, b[index]);                                                                            \
  SET((index) + 1, b[(index) + 1]);                                                                \
  SET((index) + 2, b[(index) + 2]);                                                                \
  SET((index) + 3, b[(index) + 3])

cl_int launch_raw(const contest *c) {
  const cl_kernel kernel = c->kernel;
  const size_t global = 1;
  for (cl_int count = 0; count < c->launches; ++count) {
    const cl_int n = count, i = n & c->changing;
    const cl_mem *b = c->buffers[i & 1];
    if (c->many) {
      const cl_float f = (cl_float)i;
      const cl_long l = i;
      SET_BUFFERS(0);
      SET_BUFFERS(4);
      SET_BUFFERS(8);
      SET(12, n);
      SET_FOUR(13, i);
      SET_FOUR(17, f);
      SET_FOUR(21, l);
    } else {
      SET(0, b[0]);
      SET(1, b[1]);
      SET(2, n);
    }
    TRY(clEnqueueNDRangeKernel(c->queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
  }
  return CL_SUCCESS;
}

/* As one who knows which arguments change would write it. */
cl_int launch_raw_changes(const contest *c) {
  if (c->changing)
    return launch_raw(c);
  contest first = *c;
  first.launches = 1;
  TRY(launch_raw(&first));
  const cl_kernel kernel = c->kernel;
  const size_t global = 1;
  for (cl_int n = 1; n < c->launches; ++n) {
    SET(c->many ? 12 : 2, n);
    TRY(clEnqueueNDRangeKernel(c->queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
  }
  return CL_SUCCESS;
}

cl_int launch_c_wrapper(const contest *c) {
  const kb_launch how = {.queue = c->queue, .global = kb_range1(1)};
  for (cl_int n = 0; n < c->launches; ++n) {
    const cl_int i = n & c->changing;
    const cl_mem *b = c->buffers[i & 1];
    if (c->many)
      TRY(calls_many(&how, MANY_ARGUMENTS(b, n, i, (cl_float)i, i)));
    else
      TRY(calls_few(&how, FEW_ARGUMENTS(b, n)));
  }
  return CL_SUCCESS;
}

cl_int launch_c_alternating(const contest *c, const kb_option_set *const options[2]) {
  kb_launch how = {.queue = c->queue, .global = kb_range1(1)};
  for (cl_int count = 0; count < c->launches; ++count) {
    const cl_int n = ALTERNATING_NUMBER(count), i = n & c->changing;
    const cl_mem *b = c->buffers[i & 1];
    how.options = options[count & 1];
    if (c->many)
      TRY(calls_many(&how, MANY_ARGUMENTS(b, n, i, (cl_float)i, i)));
    else
      TRY(calls_few(&how, FEW_ARGUMENTS(b, n)));
  }
  return CL_SUCCESS;
}
