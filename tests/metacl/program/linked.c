/* Every function of the interface, from a unified module that links the libraries. */
#include "all.h"
#include "metamorph.h"
#include "metamorph_opencl.h"

#include "expect.h"

#include <pthread.h>
#include <string.h>

static a_dim3 one = {1, 1, 1}, eight = {8, 1, 1}, any = {0, 0, 0};
static meta_dim3 four = {4, 1, 1};

/* A tag is no typedef, so its name is free. */
struct Packed Packed[2];

static cl_command_queue second_queue(void) {
  cl_device_id device;
  cl_context context;
  EXPECT(meta_get_state_OpenCL(NULL, &device, &context, NULL) == 0);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  EXPECT(queue);
  return queue;
}

static void test_state(void) {
  int index = -2;
  meta_preferred_mode mode = metaModePreferGeneric;
  EXPECT(metaModePreferOpenCL == 2);
  EXPECT(meta_set_acc(0, metaModePreferOpenCL) == 0);
  EXPECT(meta_set_acc(99, metaModePreferOpenCL) == CL_INVALID_DEVICE);
  EXPECT(meta_get_acc(&index, &mode) == 0 && index == 0 && mode == metaModePreferOpenCL);

  cl_platform_id platform;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue, current;
  for (int i = 0; i < 20; ++i) {
    EXPECT(meta_get_state_OpenCL(&platform, &device, &context, &queue) == 0);
    EXPECT(clReleaseCommandQueue(queue) == CL_SUCCESS && clReleaseContext(context) == CL_SUCCESS);
  }

  cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue own_queue = clCreateCommandQueue(own, device, 0, NULL);
  EXPECT(meta_set_state_OpenCL(platform, device, context, own_queue) == CL_INVALID_CONTEXT);
  EXPECT(meta_set_state_OpenCL(platform, device, own, own_queue) == 0);
  clReleaseCommandQueue(own_queue);
  clReleaseContext(own);
  EXPECT(meta_get_state_OpenCL(NULL, NULL, NULL, &current) == 0 && current == own_queue);
  cl_mem out = make_buffer(0, NULL);
  EXPECT(metacl_grid_number(NULL, &eight, &any, NULL, 0, NULL, &out, 5) == CL_SUCCESS);
  EXPECT(element(out, 7) == 19);

  EXPECT(meta_set_acc(0, metaModePreferOpenCL) == 0);
  EXPECT(meta_get_state_OpenCL(NULL, NULL, NULL, &current) == 0 && current == queue);
}

static void test_launches(void) {
  cl_mem out = make_buffer(0, NULL);
  a_dim3 plane = {4, 3, 1}, offset = {16, 0, 0}, uneven = {3, 1, 1}, part_zero = {4, 0, 0};
  EXPECT(metacl_grid_number(NULL, &plane, NULL, NULL, 0, NULL, &out, 100) == CL_SUCCESS);
  EXPECT(element(out, 11) == 122 && element(out, 12) == 0);
  EXPECT(metacl_grid_reverse(NULL, &eight, &four, &any, 0, NULL, &out, 4) == CL_SUCCESS);
  EXPECT(element(out, 0) == 106 && element(out, 7) == 108);

  cl_event event = NULL;
  cl_ulong ended = 0;
  EXPECT(metacl_grid_describe(NULL, &eight, &four, &offset, 1, &event, &out) == CL_SUCCESS);
  EXPECT(clWaitForEvents(1, &event) == CL_SUCCESS);
  EXPECT(!clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ended, &ended, NULL));
  EXPECT(element(out, 0) == 3 && element(out, 1) == 8 && element(out, 2) == 4);
  EXPECT(element(out, 3) == 16 && element(out, 4) == 17);

  cl_int status = CL_QUEUED;
  EXPECT(metacl_grid_number(second_queue(), &eight, &any, NULL, 0, &event, &out, 1) == CL_SUCCESS);
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  EXPECT(status == CL_COMPLETE && element(out, 7) == 15);

  EXPECT(metacl_grid_number(NULL, &eight, &uneven, NULL, 0, &event, &out, 1) ==
         CL_INVALID_WORK_GROUP_SIZE);
  EXPECT(event == NULL);
  EXPECT(metacl_grid_number(NULL, &eight, &part_zero, NULL, 0, NULL, &out, 1) ==
         CL_INVALID_WORK_GROUP_SIZE);
  EXPECT(metacl_grid_number(NULL, &eight, &any, NULL, 0, NULL, NULL, 1) == CL_SUCCESS);
  EXPECT(metacl_grid_nothing(NULL, &one, &one, NULL, 0, NULL) == CL_SUCCESS);
#ifndef __cplusplus
  size_t *plain = eight;
  EXPECT(metacl_grid_number(NULL, plain, any, any, 0, NULL, &out, 50) == CL_SUCCESS);
  EXPECT(element(out, 7) == 64);
#endif
}

static void test_zero_sizes(void) {
  cl_mem out = make_buffer(0, NULL);
  a_dim3 empty = {0, 1, 1};
  EXPECT(metacl_grid_count(NULL, &any, &any, NULL, 0, NULL, &out) == CL_SUCCESS);
  EXPECT(metacl_grid_count(NULL, NULL, NULL, NULL, 0, NULL, &out) == CL_SUCCESS);
  EXPECT(metacl_grid_number(NULL, &any, &any, NULL, 0, NULL, &out, 9) == CL_INVALID_WORK_DIMENSION);
  EXPECT(metacl_grid_number(NULL, &empty, &any, NULL, 0, NULL, &out, 9) == CL_SUCCESS);
  EXPECT(element(out, 0) == 2);
}

static void test_overruns(void) {
  int zeros[4] = {0};
  cl_mem out = make_buffer(0, NULL), small = make_buffer(sizeof zeros, zeros);
  EXPECT(metacl_grid_reverse(NULL, &eight, &four, NULL, 0, NULL, &small, 4) ==
         CL_INVALID_BUFFER_SIZE);
  EXPECT(metacl_grid_reverse_set_args(NULL, &out, 3) == CL_SUCCESS);
  EXPECT(metacl_grid_reverse_enqueue_again(NULL, &eight, &four, NULL, 0, NULL) ==
         CL_INVALID_BUFFER_SIZE);
}

static void test_types(void) {
  Either either;
  either.whole = 123456;
  Packed[1].value = 654321;
  Wide wide[2];
  struct Wide *second = &wide[1];
  memset(wide, 0, sizeof wide);
  second->last = 40;
  second->point.s[2] = 2;
  const Level level = HIGH;
  const cl_int2 pair = {{1, 20}};
  EXPECT(sizeof either == 8 && sizeof Packed == 10 && sizeof wide == 128);

  cl_mem out = make_buffer(0, NULL), packed = make_buffer(sizeof Packed, Packed);
  cl_mem wides = make_buffer(sizeof wide, wide);
  EXPECT(metacl_shapes_unpack(NULL, &one, &one, NULL, 0, NULL, &out, either, &packed, &wides, level,
                              pair) == CL_SUCCESS);
  EXPECT(element(out, 0) == 123456 && element(out, 1) == 654321 && element(out, 2) == 42);
  EXPECT(element(out, 3) == 29 && element(out, 4) == 77);
}

static void test_split(void) {
  cl_mem out = make_buffer(0, NULL);
  cl_command_queue other = second_queue();
  EXPECT(metacl_grid_number_set_args(NULL, &out, 1000) == CL_SUCCESS && element(out, 0) == 0);
  EXPECT(metacl_grid_number_enqueue_again(other, &four, &any, NULL, 0, NULL) == CL_SUCCESS);
  EXPECT(element(out, 3) == 1006 && element(out, 4) == 0);

  EXPECT(metacl_grid_number(other, &four, &any, NULL, 0, NULL, &out, 2000) == CL_SUCCESS);
  EXPECT(metacl_grid_number_enqueue_again(other, &eight, &any, NULL, 0, NULL) == CL_SUCCESS);
  EXPECT(element(out, 7) == 2014);
  EXPECT(metacl_grid_number_enqueue_again(NULL, &eight, &any, NULL, 0, NULL) == CL_SUCCESS);
  EXPECT(element(out, 7) == 1014);
  EXPECT(metacl_grid_nothing_enqueue_again(NULL, &one, &one, NULL, 0, NULL) == CL_SUCCESS);
}

static void *launch_often(void *first) {
  cl_mem out = make_buffer(0, NULL);
  for (int value = *(int *)first; value < *(int *)first + 100; value += 2) {
    EXPECT(metacl_grid_number(NULL, &eight, &any, NULL, 1, NULL, &out, value) == CL_SUCCESS);
    EXPECT(element(out, 1) == value + 2);
    EXPECT(metacl_grid_number_set_args(NULL, &out, value + 1) == CL_SUCCESS);
    EXPECT(metacl_grid_number_enqueue_again(NULL, &eight, &any, NULL, 0, NULL) == CL_SUCCESS);
    EXPECT(element(out, 1) == value + 3);
  }
  return NULL;
}

static void test_threads(void) {
  int firsts[] = {1000, 2000, 3000};
  pthread_t threads[3];
  for (int i = 0; i < 3; ++i)
    EXPECT(pthread_create(&threads[i], NULL, launch_often, &firsts[i]) == 0);
  for (int i = 0; i < 3; ++i)
    pthread_join(threads[i], NULL);
}

static void test_modules(void) {
  EXPECT(meta_deregister_module(&metacl_all_registry) == 0);
  EXPECT(metacl_grid_number_enqueue_again(NULL, &one, &one, NULL, 0, NULL) ==
         CL_INVALID_KERNEL_ARGS);

  __metacl_grid_custom_args = "-DSCALE=5";
  __metacl_shapes_custom_args = "-DOTHER_SIGNATURE";
  EXPECT(meta_register_module(&metacl_all_registry) != 0);
  EXPECT(metacl_shapes_take(NULL, &one, &one, NULL, 0, NULL, 1) != CL_SUCCESS);
  metacl_all_deinit();

  __metacl_shapes_custom_args = NULL;
  metacl_all_init();
  cl_mem out = make_buffer(0, NULL);
  EXPECT(metacl_shapes_take(NULL, &one, &one, NULL, 0, NULL, 1) == CL_SUCCESS);
  EXPECT(metacl_grid_number(NULL, &eight, &any, NULL, 0, NULL, &out, 0) == CL_SUCCESS);
  EXPECT(element(out, 7) == 35);
  EXPECT(meta_register_module(NULL) == CL_INVALID_VALUE);
}

int main(void) {
  __metacl_shapes_custom_args = "-DMISLAID=77";
  test_state();
  EXPECT(meta_register_module(&metacl_all_registry) == 0);
  test_launches();
  test_zero_sizes();
  test_overruns();
  test_types();
  test_split();
  test_threads();
  test_modules();
  return 0;
}
