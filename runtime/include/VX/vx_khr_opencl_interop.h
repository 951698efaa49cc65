/* OpenVX on your own OpenCL queue and buffers. */
#ifndef KERNELBIND_VX_KHR_OPENCL_INTEROP_H
#define KERNELBIND_VX_KHR_OPENCL_INTEROP_H

#include <VX/vx.h>
#include <kernelbind/base.h>

#define OPENVX_KHR_OPENCL_INTEROP "vx_khr_opencl_interop"

/** A memory type: each pointer to the data is then a cl_mem. */
#define VX_MEMORY_TYPE_OPENCL_BUFFER 0xe002

#define VX_CONTEXT_CL_CONTEXT 0x8010f       /**< A cl_context, which is not retained for you. */
#define VX_CONTEXT_CL_COMMAND_QUEUE 0x80110 /**< A cl_command_queue, likewise. */
#define VX_NODE_CL_COMMAND_QUEUE 0x80309    /**< The same queue. */
#define VX_KERNEL_USE_OPENCL 0x80404 /**< A vx_bool: the user kernel only enqueues its work. */

KB_BEGIN_C

/** The queue must run its commands in order. If it is null, one is made in `context`, or if that is
 *  null too, kernelbind's default queue is used. */
VX_API_ENTRY vx_context vxCreateContextFromCL(cl_context context, cl_command_queue queue);

KB_END_C

#endif
