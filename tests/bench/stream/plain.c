/* The stream sample's host, written against OpenCL alone. It takes a GPU, else the first device. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COPY, MUL, ADD, TRIAD, DOT, STEPS };
static const char *const step_names[STEPS] = {"copy", "mul", "add", "triad", "dot"};
static const char *const kernel_names[STEPS] = {"copy", "mul", "add", "triad", "dot_product"};
static const int arrays_touched[STEPS] = {2, 2, 3, 3, 2};
static const double first_values[3] = {0.1, 0.2, 0.0}, scalar = 0.4;

static void fail(const char *message) {
  fprintf(stderr, "stream: %s\n", message);
  exit(1);
}

static void check(cl_int status, const char *call) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "stream: %s failed with %d\n", call, status);
    exit(1);
  }
}
#define CHECK(call) check(call, #call)

static void *allocate(size_t bytes) {
  void *memory = calloc(bytes, 1);
  if (!memory)
    fail("out of memory");
  return memory;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static cl_device_id choose_device(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  CHECK(clGetPlatformIDs(16, platforms, &count));
  cl_device_id device = NULL;
  for (cl_uint i = 0; i < count && i < 16; ++i)
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS)
      return device;
  CHECK(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  return device;
}

static char *read_source(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0)
    fail("cannot open the kernel file");
  const size_t size = (size_t)ftell(file);
  char *source = allocate(size + 1);
  rewind(file);
  if (fread(source, 1, size, file) != size)
    fail("cannot read the kernel file");
  fclose(file);
  return source;
}

static cl_program build_program(cl_context context, cl_device_id device, const char *path) {
  cl_int status;
  char *source = read_source(path);
  cl_program program = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  free(source);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
    size_t size = 0;
    CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = allocate(size);
    CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    fail(log);
  }
  return program;
}

static void expect(const char *name, const double *values, size_t count, double wanted) {
  for (size_t i = 0; i < count; ++i)
    if (!(fabs(values[i] - wanted) <= 1e-8 * fabs(wanted))) {
      fprintf(stderr, "stream: %s is %f, not %f\n", name, values[i], wanted);
      exit(1);
    }
}

int main(int argc, char **argv) {
  size_t n = (size_t)1 << 24, runs = 20;
  for (int i = 2; i + 1 < argc; i += 2)
    *(strcmp(argv[i], "--runs") == 0 ? &runs : &n) = strtoull(argv[i + 1], NULL, 10);
  if (argc % 2 != 0 || n == 0 || runs == 0)
    fail("usage: stream_plain KERNEL_FILE [--elements COUNT] [--runs COUNT]");

  cl_device_id device = choose_device();
  char name[256];
  cl_device_type type;
  cl_uint units;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  CHECK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
  CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
  const size_t group = type & CL_DEVICE_TYPE_GPU ? 256 : 1, groups = 8 * (size_t)units;
  const size_t dot_items = groups * group, bytes = n * sizeof(double);
  printf("%s, 3 arrays of %zu doubles, best of %zu runs\n", name, n, runs);

  cl_int status;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "clCreateContext");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "clCreateCommandQueue");
  cl_program program = build_program(context, device, argv[1]);
  cl_kernel kernels[STEPS];
  for (int step = 0; step < STEPS; ++step) {
    kernels[step] = clCreateKernel(program, kernel_names[step], &status);
    check(status, "clCreateKernel");
  }

  cl_mem arrays[3];
  for (int i = 0; i < 3; ++i) {
    arrays[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    check(status, "clCreateBuffer");
    CHECK(clEnqueueFillBuffer(queue, arrays[i], &first_values[i], sizeof(double), 0, bytes, 0, NULL,
                              NULL));
  }
  cl_mem sums = clCreateBuffer(context, CL_MEM_READ_WRITE, groups * sizeof(double), NULL, &status);
  check(status, "clCreateBuffer");
  CHECK(clFinish(queue));

  const cl_mem *a = &arrays[0], *b = &arrays[1], *c = &arrays[2];
  const cl_ulong count = n;
  CHECK(clSetKernelArg(kernels[COPY], 0, sizeof(cl_mem), a));
  CHECK(clSetKernelArg(kernels[COPY], 1, sizeof(cl_mem), c));
  CHECK(clSetKernelArg(kernels[MUL], 0, sizeof scalar, &scalar));
  CHECK(clSetKernelArg(kernels[MUL], 1, sizeof(cl_mem), b));
  CHECK(clSetKernelArg(kernels[MUL], 2, sizeof(cl_mem), c));
  CHECK(clSetKernelArg(kernels[ADD], 0, sizeof(cl_mem), a));
  CHECK(clSetKernelArg(kernels[ADD], 1, sizeof(cl_mem), b));
  CHECK(clSetKernelArg(kernels[ADD], 2, sizeof(cl_mem), c));
  CHECK(clSetKernelArg(kernels[TRIAD], 0, sizeof scalar, &scalar));
  CHECK(clSetKernelArg(kernels[TRIAD], 1, sizeof(cl_mem), a));
  CHECK(clSetKernelArg(kernels[TRIAD], 2, sizeof(cl_mem), b));
  CHECK(clSetKernelArg(kernels[TRIAD], 3, sizeof(cl_mem), c));
  CHECK(clSetKernelArg(kernels[DOT], 0, sizeof count, &count));
  CHECK(clSetKernelArg(kernels[DOT], 1, sizeof(cl_mem), a));
  CHECK(clSetKernelArg(kernels[DOT], 2, sizeof(cl_mem), b));
  CHECK(clSetKernelArg(kernels[DOT], 3, sizeof sums, &sums));
  CHECK(clSetKernelArg(kernels[DOT], 4, group * sizeof(double), NULL));

  double best[STEPS] = {HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
  double host[3] = {first_values[0], first_values[1], first_values[2]}, dot = 0;
  double *shares = allocate(groups * sizeof(double));
  for (size_t run = 0; run < runs; ++run) {
    for (int step = 0; step < STEPS; ++step) {
      const double start = now();
      if (step == DOT) {
        CHECK(clEnqueueNDRangeKernel(queue, kernels[DOT], 1, NULL, &dot_items, &group, 0, NULL,
                                     NULL));
        CHECK(clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, groups * sizeof(double), shares, 0, NULL,
                                  NULL));
        dot = 0;
        for (size_t i = 0; i < groups; ++i)
          dot += shares[i];
      } else {
        CHECK(clEnqueueNDRangeKernel(queue, kernels[step], 1, NULL, &n, NULL, 0, NULL, NULL));
        CHECK(clFinish(queue));
      }
      best[step] = fmin(best[step], now() - start);
    }
    host[1] = scalar * host[0];
    host[2] = host[0] + host[1];
    host[0] = host[1] + scalar * host[2];
  }

  const char *const array_names[3] = {"a", "b", "c"};
  double *values = allocate(bytes);
  for (int i = 0; i < 3; ++i) {
    CHECK(clEnqueueReadBuffer(queue, arrays[i], CL_TRUE, 0, bytes, values, 0, NULL, NULL));
    expect(array_names[i], values, n, host[i]);
  }
  expect("dot", &dot, 1, host[0] * host[1] * (double)n);
  for (int step = 0; step < STEPS; ++step)
    printf("%-6s%10.1f GB/s\n", step_names[step],
           1e-9 * arrays_touched[step] * (double)bytes / best[step]);
  puts("The results match the host's.");

  free(values);
  free(shares);
  clReleaseMemObject(sums);
  for (int i = 0; i < 3; ++i)
    clReleaseMemObject(arrays[i]);
  for (int step = 0; step < STEPS; ++step)
    clReleaseKernel(kernels[step]);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
