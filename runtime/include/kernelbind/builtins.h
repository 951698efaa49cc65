/* Built-in kernels: what serves them, their streams, and their verification. A launch needs none of
 * this. Each kernel here is a built-in's, from kb_find_kernel(), and a null queue is the default.
 */
#ifndef KERNELBIND_BUILTINS_H
#define KERNELBIND_BUILTINS_H

#include <kernelbind/module.h>
#include <kernelbind/provider.h>

#ifdef KB_STATIC_RUNTIME
#error "kernelbind::builtins needs the shared runtime, but this code is compiled for the static one"
#endif

KB_BEGIN_C

/* Implementations */

/** kb_implementation.status */
enum {
  KB_IMPLEMENTATION_CHOSEN,      /**< A call goes to the first of these that takes its arguments. */
  KB_IMPLEMENTATION_ON_REQUEST,  /**< It serves only if you choose it. */
  KB_IMPLEMENTATION_UNAVAILABLE, /**< Such as a driver's built-in that does not build. */
  KB_IMPLEMENTATION_UNSUITED /**< It is for another kind of device, but runs if you choose it. */
};

/** Its strings are never freed. */
typedef struct kb_implementation {
  const char *name;
  /** "driver", "library", "tuned", "stream", or "semantics" for the reference kernel. */
  const char *way;
  cl_uint status;
  const char *note; /**< Why it is not a default, or "". */
  uintptr_t reserved[3];
} kb_implementation;

/** Lists what the queue's device has for a built-in, the chosen ones first and in order. Stores at
 *  most `capacity` of them, and how many there are in `count`. */
KB_API cl_int kb_list_implementations(const kb_kernel *kernel, cl_command_queue queue,
                                      kb_implementation *implementations, size_t capacity,
                                      size_t *count);

/** Restricts the built-in to `choice` on the queue's device. That is a comma-separated list of
 *  implementations' names or ways, which are tried in order. Null goes back to the default. */
KB_API cl_int kb_choose_implementation(const kb_kernel *kernel, cl_command_queue queue,
                                       const char *choice);

/** The name of what served this thread's last launch of a built-in, or "". It is never freed. */
KB_API const char *kb_last_implementation(void);

/** Adds a library provider, ahead of the plug-ins, for built-ins that have not been used yet. It
 *  must last as long as the process. */
KB_API cl_int kb_add_provider(const kb_provider *provider);

/* Frozen buffers */

/** Promises that nothing enqueued from now on changes the buffer, so that built-ins can keep what
 *  they make of it. The buffer is retained until it is thawed, or found to have no other holder. */
KB_API cl_int kb_freeze_buffer(cl_mem buffer);
KB_API cl_int kb_thaw_buffer(cl_mem buffer);

/* Streams. One that is attached for a queue serves that queue's launches, and one attached for a
 * null queue serves all others. */

/** Flags for attaching. */
enum {
  /** Input that ends is followed by zeros. Without this, a launch that gets too little fails. */
  KB_STREAM_PAD = 1 << 0
};

/** Moves at most `size` bytes to or from `data`, on a thread of the runtime's. Returns how many, 0
 *  at the end of the input, or a negated errno. */
typedef ptrdiff_t (*kb_stream_callback)(void *user, void *data, size_t size);

/** Opens a file or a named pipe, which waits for its other end. A file for output is emptied. */
KB_API cl_int kb_attach_file(const kb_kernel *kernel, cl_command_queue queue, const char *path,
                             cl_uint flags);

/** The stream has a duplicate of the descriptor, so you may close yours. */
KB_API cl_int kb_attach_descriptor(const kb_kernel *kernel, cl_command_queue queue, int descriptor,
                                   cl_uint flags);

KB_API cl_int kb_attach_callback(const kb_kernel *kernel, cl_command_queue queue,
                                 kb_stream_callback callback, void *user, cl_uint flags);

/** Waits for the stream's launches, closes it, and fails if one of them did. */
KB_API cl_int kb_detach_stream(const kb_kernel *kernel, cl_command_queue queue);

/** The totals of a stream's finished launches. */
typedef struct kb_stream_state {
  uint64_t bytes; /**< Without padding. */
  cl_bool ended;  /**< A launch met the end of the input. */
  cl_bool failed;
  uintptr_t reserved[4];
} kb_stream_state;

KB_API cl_int kb_get_stream_state(const kb_kernel *kernel, cl_command_queue queue,
                                  kb_stream_state *state);

/* Verification */

/** The result of verifying one implementation. Its texts are valid during the report. */
typedef struct kb_verdict {
  const char *implementation;
  cl_uint calls; /**< How many of the sample calls it accepted. */
  cl_bool passed;
  double error;        /**< The largest error, as a share of the tolerance. */
  const char *message; /**< The call and the fault, or "". */
  uintptr_t reserved[4];
} kb_verdict;

/** Runs the entry's samples, and compares implementations with its reference kernel: those that
 *  `choice` names or, if it is null, all that suit the device. Calls `report`, which may be null,
 *  for each. A mismatch is CL_INVALID_KERNEL_DEFINITION. */
KB_API cl_int kb_verify_builtin(const kb_kernel *kernel, cl_command_queue queue, const char *choice,
                                uint64_t seed,
                                void (*report)(void *user, const kb_verdict *verdict), void *user);

KB_END_C

#endif
