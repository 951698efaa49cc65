/* The runtime of programs written for MetaCL, on kernelbind: OpenCL's handles, and what generated
 * code calls. */
#ifndef KERNELBIND_METAMORPH_OPENCL_H
#define KERNELBIND_METAMORPH_OPENCL_H

#include "metamorph.h"

#include <kernelbind/generated.h>

#include <CL/opencl.h>
#include <stdio.h>
#include <stdlib.h>

KB_BEGIN_C

/** Gives the current handles to those that are not null. You may release each of them once. */
KB_API int meta_get_state_OpenCL(cl_platform_id *platform, cl_device_id *device,
                                 cl_context *context, cl_command_queue *queue);

/** Makes your handles current, and retains them. One that is null follows from the others, and a
 *  queue or context is made if need be. */
KB_API int meta_set_state_OpenCL(cl_platform_id platform, cl_device_id device, cl_context context,
                                 cl_command_queue queue);

/* The rest is for generated code. */

/* A wrapper's sizes are a size_t (*)[3]. C programs also pass the array itself. */
#ifdef __cplusplus
typedef size_t (*kb_metacl_sizes)[3];
#define KB_METACL_SIZES(sizes) reinterpret_cast<const size_t *>(sizes)
#else
typedef union __attribute__((__transparent_union__)) {
  size_t (*array)[3];
  const size_t (*constant_array)[3];
  size_t *first;
  const size_t *constant_first;
} kb_metacl_sizes;
#define KB_METACL_SIZES(sizes) ((sizes).constant_first)
#endif

/* kb_metacl_file.flags */
enum { KB_METACL_PRINT_ERRORS = 1 << 0, KB_METACL_GRID_BLOCK = 1 << 1, KB_METACL_SPLIT = 1 << 2 };

typedef struct kb_metacl_file {
  const kb_module *module;
  const char *const *custom_args;
  uint32_t flags;
  void *state; /* the runtime's */
  const void *extension;
} kb_metacl_file;

struct meta_module_record {
  kb_metacl_file *const *files; /* up to a null */
  const void *extension;
};

typedef struct kb_metacl_launch {
  cl_command_queue queue;
  const size_t *global;
  const size_t *local;
  const size_t *offset;
  int async;
  cl_event *event;
} kb_metacl_launch;

/* `kernel` is an index in the file's module. A null buffer in `args` is replaced in place. */
KB_API int kb_metacl_enqueue(kb_metacl_file *file, uint32_t kernel, const kb_metacl_launch *how,
                             kb_arg *args);
KB_API int kb_metacl_set_args(kb_metacl_file *file, uint32_t kernel, cl_command_queue queue,
                              kb_arg *args);
KB_API int kb_metacl_enqueue_again(kb_metacl_file *file, uint32_t kernel,
                                   const kb_metacl_launch *how);
KB_API int kb_metacl_unload(const kb_module *module);

KB_END_C

#endif
