/* Devices, contexts and queues. Your own handles work wherever the runtime's do. */
#ifndef KERNELBIND_DEVICE_H
#define KERNELBIND_DEVICE_H

#include <kernelbind/base.h>

KB_BEGIN_C

/** Lists the devices of every platform, in the order of `kernelbind devices`. Stores at most
 *  `capacity` of them, and how many there are in `count`. */
KB_API cl_int kb_list_devices(cl_device_id *devices, size_t capacity, size_t *count);

/** Finds a device as KERNELBIND_DEVICE does: "gpu", "cpu", "fpga", an index, or part of a device's
 *  or platform's name. Null or "" gives a GPU, else a CPU, else the first. */
KB_API cl_int kb_find_device(const char *selector, cl_device_id *device);

/** "gpu", "cpu", "fpga", "accelerator" or "custom". Null on failure. */
KB_API const char *kb_device_kind(cl_device_id device);

/** Undoes a clRetainDevice. That does nothing on XRT, where clReleaseDevice would therefore free a
 *  sub-device that is still in use. */
KB_API void kb_unretain_device(cl_device_id device);

/** The default device, its context and an in-order queue, made at first use. They belong to the
 *  runtime: retain what you keep. Null on failure. */
KB_API cl_device_id kb_default_device(void);
KB_API cl_context kb_default_context(void);
KB_API cl_command_queue kb_default_queue(void);

/** Makes `queue`, its context and its device the defaults of the process, and retains them. Null
 *  goes back to the choice of KERNELBIND_DEVICE. */
KB_API cl_int kb_set_default_queue(cl_command_queue queue);

/** Makes a queue, which you release. A null `device` is the context's first, or the default. A null
 *  `context` is the default one if it holds the device, else the runtime's own for that device. */
KB_API cl_int kb_create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties, cl_command_queue *queue);

/** Waits for events of any contexts, and fails if one of their commands did. */
KB_API cl_int kb_wait(const cl_event *events, cl_uint count);

/** Lets a queue's commands start, as clFlush does, but without waiting for them on an FPGA board.
 *  Null is the default queue. */
KB_API cl_int kb_flush(cl_command_queue queue);

/** Waits for all that is in a queue. Null is the default queue. */
KB_API cl_int kb_finish(cl_command_queue queue);

/** Releases all that the runtime holds in a context: programs, kernels, queues and the context
 *  itself. Using the context again is allowed, and builds again. */
KB_API cl_int kb_release_context(cl_context context);

KB_END_C

#endif
