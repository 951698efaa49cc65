/* The contract between generated code and kernelbind::builtins. Programs do not need any of it. */
#ifndef KERNELBIND_BUILTINS_ABI_H
#define KERNELBIND_BUILTINS_ABI_H

#include <kernelbind/layer.h>

#ifdef KB_STATIC_RUNTIME
#error "kernelbind::builtins needs the shared runtime, but this code is compiled for the static one"
#endif

KB_BEGIN_C

/* The data of a built-in's kb_kernel_extension. Each text is pieces to join, up to a null. */
typedef struct kb_builtin {
  const kb_kernel *semantics;      /* the reference kernel, with no server */
  const char *const *directives;   /* the entry's, which say the version of their format */
  const char *const *types;        /* each parameter's scalar type: "uchar" */
  const char *const *const *tuned; /* the text of each tuned implementation */
  uint32_t tuned_count;
} kb_builtin;

KB_API KB_LAYER_DATA extern const kb_server kb_builtin_server;

KB_END_C

#endif
