/* The OpenCL headers, versions and errors. */
#ifndef KERNELBIND_BASE_H
#define KERNELBIND_BASE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <kernelbind/detail/compiler.h>

#include <stddef.h>
#include <stdint.h>

/* The flags of kernelbind::runtime_static define KB_STATIC_RUNTIME. */
#ifdef KB_STATIC_RUNTIME
#include <kernelbind/detail/static_runtime.h>
#else
#define KB_API KB_VISIBILITY("default")
#define KB_BEGIN_NAMES
#define KB_END_NAMES
#endif

#ifdef __cplusplus
#define KB_BEGIN_C KB_BEGIN_NAMES extern "C" {
#define KB_END_C                                                                                   \
  }                                                                                                \
  KB_END_NAMES
#else
#define KB_BEGIN_C KB_BEGIN_NAMES
#define KB_END_C KB_END_NAMES
#endif

KB_BEGIN_C

/** The version of the runtime library, such as "0.1.0". */
KB_API const char *kb_version(void);

/** This thread's last failure in words, or "". Valid until the thread's next failure. */
KB_API const char *kb_last_error(void);

/** The status of this thread's last failure, for the functions that return a handle. */
KB_API cl_int kb_last_status(void);

/** The name of an OpenCL status, such as "CL_INVALID_VALUE". Never null. */
KB_API const char *kb_status_name(cl_int status);

KB_END_C

#endif
