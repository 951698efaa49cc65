/* Modules and their programs. A module registers itself and builds at its first launch, so none of
 * this is required. Wherever a function takes a queue, it stands for that queue's context and
 * device, and null is the default queue. */
#ifndef KERNELBIND_MODULE_H
#define KERNELBIND_MODULE_H

#include <kernelbind/base.h>
#include <kernelbind/options.h>

KB_BEGIN_C

/** What a generated NAME_module() returns. */
typedef struct kb_module kb_module;

/** One kernel of a module, on no device in particular. */
typedef struct kb_kernel kb_kernel;

/** What a kernel may do to a buffer, image or pipe: a set of bits. */
enum { KB_ACCESS_NONE = 0, KB_ACCESS_READ = 1, KB_ACCESS_WRITE = 2, KB_ACCESS_READ_WRITE = 3 };

/** Sets the module's run-time build options, in place of any set before. They follow the flags
 *  given at generation, and a -D overrides one of the same name. Later launches build again. */
KB_API cl_int kb_set_options(const kb_module *module, const char *options);

/** The text last given to kb_set_options(), or "". It is never freed, and equal text gives an
 *  equal pointer. Null on failure. */
KB_API const char *kb_options(const kb_module *module);

/** Builds the module's programs now, and checks each kernel against its wrapper. */
KB_API cl_int kb_build(const kb_module *module, cl_command_queue queue);

/** Starts building the module's programs on other threads, and returns. A launch or a kb_build()
 *  waits for the program that it needs, and reports a failure. */
KB_API cl_int kb_start_build(const kb_module *module, cl_command_queue queue);

/** Releases the module's programs and kernels on every device. A later launch builds again. */
KB_API cl_int kb_release_module(const kb_module *module);

/** Finds a kernel by its wrapper's name without the module's: "saxpy", or "f32_saxpy" in a variant.
 *  Null on failure. */
KB_API const kb_kernel *kb_find_kernel(const kb_module *module, const char *name);

/** The built program that holds a kernel, retained: you release it. */
KB_API cl_int kb_get_program(const kb_kernel *kernel, cl_command_queue queue, cl_program *program);

/** A new cl_kernel for your own use, which you release. Launches never touch its arguments. */
KB_API cl_int kb_create_kernel(const kb_kernel *kernel, cl_command_queue queue, cl_kernel *created);

/** What the kernel may do to its parameter `index` under the module's present options. */
KB_API cl_int kb_get_access(const kb_kernel *kernel, cl_uint index, cl_uint *access);

/** The same functions for launches that have `options`, which may be null. */
KB_API cl_int kb_build_with(const kb_module *module, const kb_option_set *options,
                            cl_command_queue queue);
KB_API cl_int kb_start_build_with(const kb_module *module, const kb_option_set *options,
                                  cl_command_queue queue);
KB_API cl_int kb_get_program_with(const kb_kernel *kernel, const kb_option_set *options,
                                  cl_command_queue queue, cl_program *program);
KB_API cl_int kb_create_kernel_with(const kb_kernel *kernel, const kb_option_set *options,
                                    cl_command_queue queue, cl_kernel *created);
KB_API cl_int kb_get_access_with(const kb_kernel *kernel, const kb_option_set *options,
                                 cl_uint index, cl_uint *access);

KB_END_C

#endif
