/* What the trace adds to a launch: off, with only the summary, and with a file. */
#define _POSIX_C_SOURCE 200809L
#include "tick.kb.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LAUNCHES = 20000, ROUNDS = 9 };
enum mode { RAW, OFF, SUMMARY, FILE_TOO, MODES };

static void check(cl_int status) {
  if (status == CL_SUCCESS)
    return;
  fprintf(stderr, "%s: %s\n", kb_status_name(status), kb_last_error());
  exit(1);
}

/* The calling thread's own time, which other load disturbs least. */
static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double time_launch(enum mode mode, const char *path, cl_mem count) {
  if (mode >= SUMMARY)
    check(kb_start_trace(mode == FILE_TOO ? path : NULL));
  kb_launch how = {.global = kb_range1(1)};
  cl_kernel kernel = NULL;
  check(kb_create_queue(NULL, NULL, 0, &how.queue));
  check(kb_create_kernel(kb_find_kernel(tick_module(), "tick"), how.queue, &kernel));

  const double start = microseconds();
  for (int i = 0; i < LAUNCHES; ++i) {
    if (mode == RAW) {
      check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &count));
      check(
          clEnqueueNDRangeKernel(how.queue, kernel, 1, NULL, how.global.size, NULL, 0, NULL, NULL));
    } else {
      check(tick_tick(&how, count));
    }
  }
  check(kb_finish(how.queue));
  check(kb_stop_trace());
  const double each = (microseconds() - start) / LAUNCHES;
  clReleaseKernel(kernel);
  clReleaseCommandQueue(how.queue);
  return each;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
  const char *const path = "bench-trace.json";
  const char *const names[MODES] = {"raw OpenCL", "trace off", "summary only", "trace to a file"};
  char device[256];
  cl_int total = 0;
  cl_mem count = NULL;
  check(kb_create_buffer(NULL, 0, sizeof total, &total, &count));
  check(clGetDeviceInfo(kb_default_device(), CL_DEVICE_NAME, sizeof device, device, NULL));

  double times[MODES][ROUNDS];
  for (int round = 0; round < ROUNDS; ++round)
    for (enum mode mode = RAW; mode < MODES; ++mode)
      times[mode][round] = time_launch(mode, path, count);
  remove(path);

  printf("%s\nThe launching thread's time for a launch, median of %d rounds\n", device, ROUNDS);
  for (enum mode mode = RAW; mode < MODES; ++mode) {
    qsort(times[mode], ROUNDS, sizeof(double), compare);
    printf("%-16s %6.2f us\n", names[mode], times[mode][ROUNDS / 2]);
  }
  check(kb_read_buffer(NULL, count, 0, sizeof total, &total));
  clReleaseMemObject(count);
  if (total != LAUNCHES * ROUNDS * MODES)
    fprintf(stderr, "wrong count: %d\n", total);
  return total != LAUNCHES * ROUNDS * MODES;
}
