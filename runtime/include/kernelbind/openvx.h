/* Your kernels, built-ins and networks as nodes of an OpenVX graph. */
#ifndef KERNELBIND_OPENVX_H
#define KERNELBIND_OPENVX_H

#include <VX/vx_khr_opencl_interop.h>
#include <kernelbind/abi.h>

#ifdef KB_STATIC_RUNTIME
#error "kernelbind::openvx needs the shared runtime, but this code is compiled for the static one"
#endif

KB_BEGIN_C

/** An argument of a node: an OpenVX object, or else the bytes of what a launch would be given. */
typedef struct kb_openvx_arg {
  vx_reference object;
  const void *value;
  size_t size;
  /** Must be zero. */
  uintptr_t reserved[2];
} kb_openvx_arg;

/** Initialisers of a kb_openvx_arg. A pointer parameter takes an object's packed contents, and a
 *  value parameter takes a vx_scalar's value at each run. */
#define KB_OPENVX_OBJECT(object) {(vx_reference)(object), NULL, 0, {0}}
/** The variable is copied. It is a value, a cl_mem, a cl_sampler or a size_t of local elements. */
#define KB_OPENVX_VALUE(variable) {NULL, &(variable), sizeof(variable), {0}}

/** Adds a node that launches `kernel`, which is from kb_find_kernel(), on the context's queue. An
 *  object that the kernel may write is an output. `how` gives the sizes and options, and may be
 *  null for a network. Test the result with vxGetStatus(), and release it. */
KB_API vx_node kb_openvx_create_node(vx_graph graph, const kb_kernel *kernel, const kb_launch *how,
                                     const kb_openvx_arg *args, cl_uint count);

/** Adds a node that prepares a colour image for a network, in one launch. It converts `input` to
 *  RGB, scales it bilinearly, and writes (value - mean) / norm for red, green and blue. `output`
 *  holds VX_TYPE_FLOAT32, and its dimensions are a width, a height and 3, then only ones. */
KB_API vx_node kb_openvx_image_to_tensor_node(vx_graph graph, vx_image input,
                                              const vx_float32 mean[3], const vx_float32 norm[3],
                                              vx_tensor output);

KB_END_C

#endif
