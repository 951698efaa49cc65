/* One C program for every device. It says what served each call, and fails on a wrong result. */
#include "nn.kb.h"

#include <kernelbind/builtins.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { side = 24, area = side * side };

static void must(cl_int status) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s\n", kb_last_error());
    exit(2);
  }
}

static cl_mem buffer_of(const void *data, size_t size) {
  cl_mem buffer = NULL;
  must(kb_create_buffer(NULL, 0, size, data, &buffer));
  return buffer;
}

static int is_wrong(const char *name, cl_mem result, const void *expected, size_t size) {
  static char actual[sizeof(float) * area];
  must(kb_read_buffer(NULL, result, 0, size, actual));
  const int wrong = memcmp(actual, expected, size) != 0;
  printf("%s: %s, served by %s\n", name, wrong ? "WRONG" : "right", kb_last_implementation());
  return wrong;
}

int main(void) {
  cl_char bytes[area], doubled[area];
  float image[area], product[area] = {0}, edges[area];
  const float difference[9] = {0, 0, 0, -1, 0, 1, 0, 0, 0};
  for (int i = 0; i < area; ++i) {
    bytes[i] = (cl_char)i;
    doubled[i] = (cl_char)(2 * i);
    image[i] = (float)(i * i % 17);
  }
  for (int i = 0; i < area; ++i) {
    const int row = i / side, column = i % side;
    for (int k = 0; k < side; ++k)
      product[i] += image[row * side + k] * image[k * side + column];
    edges[i] =
        (column + 1 < side ? image[i + 1] : 0) - (column > 0 ? image[i - 1] : 0) + product[i];
  }
  cl_mem buffers[] = {buffer_of(bytes, sizeof bytes), buffer_of(NULL, sizeof bytes),
                      buffer_of(image, sizeof image), buffer_of(difference, sizeof difference),
                      buffer_of(NULL, sizeof image)};

  kb_launch how = {.global = kb_range1(area)};
  must(nn_pocl_add_i8(&how, buffers[0], buffers[0], buffers[1]));
  int wrong = is_wrong("add", buffers[1], doubled, sizeof doubled);

  how.global = kb_range2(side, side);
  must(nn_pocl_sgemm_local_f32(&how, buffers[2], buffers[2], buffers[4], side, side, side));
  wrong |= is_wrong("sgemm", buffers[4], product, sizeof product);

  /* The range of this entry follows from its arguments. */
  must(nn_pocl_dnn_conv2d_nchw_f32(NULL, buffers[2], buffers[3], buffers[4], 1, 1, side, side, 1, 1,
                                   3, 3, 1, 1, 1, 1, 1, 1, 1, 1.0f, 1.0f));
  wrong |= is_wrong("convolution", buffers[4], edges, sizeof edges);

  for (size_t index = 0; index < sizeof buffers / sizeof(cl_mem); ++index)
    clReleaseMemObject(buffers[index]);
  return wrong;
}
