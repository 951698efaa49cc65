/* Prints the milliseconds from the start of main to a context, and to a first result.
 *
 *   bench_first_result          through the wrapper
 *   bench_first_result FILE     by hand, from the source in FILE */
#define _POSIX_C_SOURCE 200809L
#include "waves.kb.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { count = 1024 };
static const cl_float step = 0.01F;

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec * 1e-6;
}

static void must(int worked) {
  if (worked)
    return;
  fprintf(stderr, "there is no right result. %s\n", kb_last_error());
  exit(1);
}

static void launch_by_hand(const char *path, cl_mem out) {
  static char text[4096];
  const char *source = text;
  const size_t global = count;
  FILE *file = fopen(path, "r");
  must(file && fread(text, 1, sizeof text - 1, file) > 0);
  fclose(file);
  cl_program program = clCreateProgramWithSource(kb_default_context(), 1, &source, NULL, NULL);
  must(clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS);
  cl_kernel kernel = clCreateKernel(program, "waves", NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
  clSetKernelArg(kernel, 1, sizeof step, &step);
  must(clEnqueueNDRangeKernel(kb_default_queue(), kernel, 1, NULL, &global, NULL, 0, NULL, NULL) ==
       CL_SUCCESS);
}

int main(int argc, char **argv) {
  static cl_float result[count];
  const kb_launch how = {.global = kb_range1(count)};
  const double start = milliseconds();
  must(kb_default_context() != NULL);
  const double has_context = milliseconds();

  cl_mem out = clCreateBuffer(kb_default_context(), CL_MEM_WRITE_ONLY, sizeof result, NULL, NULL);
  if (argc > 1)
    launch_by_hand(argv[1], out);
  else
    must(waves_waves(&how, out, step) == CL_SUCCESS);
  clEnqueueReadBuffer(kb_default_queue(), out, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL);
  const double has_result = milliseconds();

  must(fabs(result[100] - sin(1) * exp(-1)) < 1e-5);
  printf("%f %f\n", has_context - start, has_result - start);
  return 0;
}
