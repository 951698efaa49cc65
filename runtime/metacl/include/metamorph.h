/* The runtime of programs written for MetaCL, on kernelbind: devices and modules.
 * Each function returns 0 on success. A failure is an OpenCL status, and is printed. */
#ifndef KERNELBIND_METAMORPH_H
#define KERNELBIND_METAMORPH_H

#include <stddef.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

typedef size_t meta_dim3[3];
typedef size_t a_dim3[3];

/** Both mean OpenCL. */
typedef enum meta_preferred_mode {
  metaModePreferGeneric = 0,
  metaModePreferOpenCL = 2
} meta_preferred_mode;

typedef struct meta_module_record meta_module_record;

/** Makes a device current, with a queue that has profiling on. `index` is as in
 *  `kernelbind devices`, or -1 for the default device. */
int meta_set_acc(int index, meta_preferred_mode mode);

/** Either may be null. The index of a sub-device is -1. */
int meta_get_acc(int *index, meta_preferred_mode *mode);

/** Builds a module's programs for the current device. It takes &metacl_NAME_registry. */
int meta_register_module(meta_module_record *(*registry)(meta_module_record *));

/** Releases a module's programs, kernels and saved arguments. A later launch builds again. */
int meta_deregister_module(meta_module_record *(*registry)(meta_module_record *));

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
