/* usage: run IMAGES LOGITS RUNS
 * Prints the median milliseconds of a blocking run, the plan and the device. compare.py builds it.
 */
#define _POSIX_C_SOURCE 199309L
#include "resnet18.kb.h"

#include <kernelbind/builtins.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static float images[resnet18_image_size], logits[resnet18_logits_size];

static void expect(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "cannot %s: %s\n", what, kb_last_error());
    exit(1);
  }
}

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
  expect(argc == 4 && atoi(argv[3]) > 0, "take these arguments");
  FILE *source = fopen(argv[1], "rb"), *result = fopen(argv[2], "wb");
  expect(source && result && fread(images, sizeof images, 1, source) == 1, "open the files");
  cl_mem input, output;
  expect(!kb_create_buffer(NULL, 0, sizeof images, images, &input), "make the input");
  expect(!kb_create_buffer(NULL, 0, sizeof logits, NULL, &output), "make the output");

  const int runs = atoi(argv[3]);
  double *times = calloc(runs, sizeof *times);
  expect(times != NULL, "allocate");
  const kb_launch how = {.blocking = CL_TRUE};
  for (int run = -3; run < runs; ++run) {
    const double start = milliseconds();
    expect(!resnet18_run(&how, input, output), "run");
    times[run < 0 ? 0 : run] = milliseconds() - start;
  }
  qsort(times, runs, sizeof *times, by_value);

  char device[256] = "";
  clGetDeviceInfo(kb_default_device(), CL_DEVICE_NAME, sizeof device, device, NULL);
  printf("%f %s %s\n", times[runs / 2], kb_last_implementation(), device);
  expect(!kb_read_buffer(NULL, output, 0, sizeof logits, logits), "read the logits");
  expect(fwrite(logits, sizeof logits, 1, result) == 1 && fclose(result) == 0, "write the logits");
  return 0;
}
