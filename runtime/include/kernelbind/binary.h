/* Device binaries, reconfiguring FPGAs, and kernels that run together. Null is the default queue.
 */
#ifndef KERNELBIND_BINARY_H
#define KERNELBIND_BINARY_H

#include <kernelbind/launch.h>
#include <kernelbind/module.h>

KB_BEGIN_C

/** What a program was made from. PTX counts as a binary. */
enum { KB_FORM_SOURCE = 0, KB_FORM_SPIRV = 1, KB_FORM_BINARY = 2 };

/** Loads the kernel's program for the queue's device, and says which form it took. `why` receives
 *  the file that was chosen and a line for each that was passed over; it is valid until this
 *  thread's next call. `form` and `why` may be null. */
KB_API cl_int kb_get_form(const kb_kernel *kernel, cl_command_queue queue, cl_uint *form,
                          const char **why);

/** Adds a folder to search for binaries that are not embedded, after KERNELBIND_BINARY_PATH and
 *  before the executable's own. */
KB_API cl_int kb_add_binary_dir(const char *folder);

/** Whether launching the kernel would reconfigure the queue's device: it is an FPGA, and its latest
 *  launch was of another program, or there has been none. Loads nothing. */
KB_API cl_int kb_would_reconfigure(const kb_kernel *kernel, cl_command_queue queue, cl_bool *would);

/** The same functions for launches that have `options`, which may be null. */
KB_API cl_int kb_get_form_with(const kb_kernel *kernel, const kb_option_set *options,
                               cl_command_queue queue, cl_uint *form, const char **why);
KB_API cl_int kb_would_reconfigure_with(const kb_kernel *kernel, const kb_option_set *options,
                                        cl_command_queue queue, cl_bool *would);

/** One of the kernels of kb_launch_together(). The sizes are as in kb_launch. */
typedef struct kb_stage {
  const kb_bound *bound;
  kb_range global;
  kb_range local;
  kb_range offset;
  /** They follow those of the whole launch. */
  const kb_option_set *options;
  /** KB_LAUNCH_ bits, besides those of the whole launch. */
  uintptr_t flags;
  /** Must be zero. */
  uintptr_t reserved[2];
} kb_stage;

/** Runs kernels at the same time, each on a queue of its own, as those joined by channels or pipes
 *  need. To `how->queue` they are one command, with one wait list and one event; `how` has no
 *  sizes. If one of them is refused, none runs. */
KB_API cl_int kb_launch_together(const kb_launch *how, const kb_stage *stages, cl_uint count);

KB_END_C

#endif
