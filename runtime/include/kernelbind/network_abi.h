/* The tables of a network: calls of built-ins and of generated kernels, as made from an ONNX model,
 * behind one kernel. Programs do not need any of this. */
#ifndef KERNELBIND_NETWORK_ABI_H
#define KERNELBIND_NETWORK_ABI_H

#include <kernelbind/layer.h>

#ifdef KB_STATIC_RUNTIME
#error "kernelbind::builtins needs the shared runtime, but this code is compiled for the static one"
#endif

KB_BEGIN_C

/* kb_operand.kind, and what its value is. */
enum {
  KB_OPERAND_NULL,      /* nothing: it is a null buffer */
  KB_OPERAND_SCALAR,    /* the 32 bits */
  KB_OPERAND_PARAMETER, /* an index into the kernel's parameters */
  KB_OPERAND_CONSTANT,  /* an index into the network's constants */
  KB_OPERAND_SLOT       /* an index into the plan's intermediate buffers */
};

typedef struct kb_operand {
  uint32_t kind;
  uint32_t value;
} kb_operand;

/* In place of a kernel's index. */
#define KB_NO_KERNEL 0xffffffffu

typedef struct kb_step {
  const char *label;
  /* In module->kernels. KB_NO_KERNEL writes the first operand, a constant, to the second, a slot.
   */
  uint32_t kernel;
  kb_range range;
  const kb_operand *operands;
} kb_step;

typedef struct kb_plan {
  const char *name;
  /* The plan suits a device that has something better than this built-in's reference kernel. */
  uint32_t key_kernel;
  const kb_step *steps;
  uint32_t step_count;
  const uint64_t *slot_bytes;
  uint32_t slot_count;
} kb_plan;

typedef struct kb_constant {
  uint64_t offset, size; /* in kb_network.bytes */
} kb_constant;

/* kb_network.flags */
enum { KB_NETWORK_HAS_BUDGET = 1 << 0 /* no second copy of its constants may be kept */ };

/* The data of a network's kb_kernel_extension. */
typedef struct kb_network {
  uint32_t version; /* 1 or 2. A later one may change all that follows, and is refused. */
  uint32_t flags;
  const uint64_t *parameter_bytes;
  const char *bytes;
  const kb_constant *constants;
  uint32_t constant_count;
  /* Each device uses the first plan that suits it, or else the default plan. */
  const kb_plan *plans;
  uint32_t plan_count;
  uint32_t default_plan;
} kb_network;

/* What the upload of a constant does. It rounds to the nearest, and to even in a tie. */
enum { KB_CONVERSION_NONE, KB_CONVERSION_HALF_TO_FLOAT, KB_CONVERSION_FLOAT_TO_HALF };

/* What a kb_network of version 2 is the start of. */
typedef struct kb_network_2 {
  kb_network base;
  /* For each plan, the only kind of device that it suits: CL_DEVICE_TYPE_CPU or CL_DEVICE_TYPE_GPU.
   * Such a plan needs no key kernel. Zero is for any device. */
  const uint32_t *plan_devices;
  const uint32_t *conversions; /* for each constant, whose size is as stored */
} kb_network_2;

KB_API KB_LAYER_DATA extern const kb_server kb_network_server;

KB_END_C

#endif
