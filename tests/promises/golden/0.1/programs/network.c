/* ramp.onnx has y = sqrt(x) * [1, 2, 3, 4] + [10, 20, 30, 40] - 1. Its budget keeps only the 1. */
#include "expect.h"
#include "ramp.kb.h"

#include <kernelbind/builtins.h>

#include <string.h>

static int is_near(float value, float wanted) {
  return value > wanted - 0.001f && value < wanted + 0.001f;
}

int main(void) {
  float values[ramp_x_size] = {1, 4, 9, 16};
  cl_mem x = NULL, y = NULL;
  EXPECT(ramp_y_shape0 == 1 && ramp_y_shape1 == 4);
  MUST(kb_create_buffer(NULL, 0, sizeof values, values, &x));
  MUST(kb_create_buffer(NULL, 0, sizeof values, NULL, &y));

  kb_launch how = {0};
  MUST(ramp_run(&how, x, y));
  EXPECT(strcmp(kb_last_implementation(), "planar") == 0);
  MUST(kb_read_buffer(NULL, y, 0, sizeof values, values));
  EXPECT(is_near(values[0], 10) && is_near(values[1], 23) && is_near(values[3], 55));
  EXPECT(ramp_run(&how, x, x) == CL_MEM_COPY_OVERLAP);

  clReleaseMemObject(x);
  clReleaseMemObject(y);
  return 0;
}
