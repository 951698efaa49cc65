/* What a library over the runtime needs in order to serve kernels itself, as kernelbind::builtins
 * does. Programs do not need any of this. */
#ifndef KERNELBIND_LAYER_H
#define KERNELBIND_LAYER_H

#include <kernelbind/abi.h>

KB_BEGIN_C

/** Takes over a kernel's launches, and its part in kb_build(). Each function returns a status, and
 *  leaves a failure in kb_last_error(). */
typedef struct kb_server {
  cl_int (*enqueue)(const kb_kernel *kernel, const kb_launch *how, const kb_arg *args);
  cl_int (*build)(const kb_kernel *kernel, cl_command_queue queue);
  /** Must be zero. */
  uintptr_t reserved[4];
} kb_server;

/** What kb_kernel.extension points to. A module's run-time options do not apply to a served kernel,
 *  and a launch of one that has options or rounds up is refused.
 *
 *  In version 2 there may be no server. The kb_kernel is then a copy of one of its module's, and
 *  stands for that kernel with the kb_option_set in `data`, which follows a launch's. */
typedef struct kb_kernel_extension {
  uint32_t version; /* 1 or 2 */
  const kb_server *server;
  const void *data; /* the server's own */
} kb_kernel_extension;

/** Makes `text` this thread's last error, as it stands, and returns `status`. */
KB_API cl_int kb_set_last_error(cl_int status, const char *text);

/** Registers a function to call after kb_release_module(), as a module is unloaded, and after
 *  kb_release_context(). It gets what was released, and null for its other parameter. It is not
 *  called at exit. */
KB_API cl_int kb_watch_releases(void (*released)(const kb_module *module, cl_context context));

/** Registers a function to call before a device that holds one program gets another. The launches
 *  of the last one have ended. The function must release the buffers and events that it kept of
 *  them, or the driver refuses the switch. It must neither launch nor build. */
KB_API cl_int kb_watch_switches(void (*make_way)(cl_device_id device));

/** Enqueues a command of your own as a launch of `kernel`: it waits for events of any context, is
 *  traced, blocks if asked to, and is waited for at exit. `enqueue` must not block, and `event` is
 *  null if none is needed. */
KB_API cl_int kb_enqueue_command(const kb_kernel *kernel, const kb_launch *how,
                                 cl_int (*enqueue)(void *user, cl_uint wait_count,
                                                   const cl_event *wait, cl_event *event),
                                 void *user);

/** Keeps the objects among a launch's arguments alive until `event` has finished, for a driver that
 *  does not. If it cannot, it waits for the event. */
KB_API void kb_keep_arguments(const kb_kernel *kernel, const kb_arg *args, cl_event event);

KB_END_C

#endif
