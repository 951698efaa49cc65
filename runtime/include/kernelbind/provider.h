/* The interface of a library that serves built-ins on the host's processors, such as oneDNN.
 * A plug-in needs this header, and links to nothing of kernelbind's. */
#ifndef KERNELBIND_PROVIDER_H
#define KERNELBIND_PROVIDER_H

#include <kernelbind/launch.h>

#define KB_PROVIDER_VERSION 1

KB_BEGIN_C

typedef struct kb_provider_argument {
  const char *name;
  /** An integer's value, or the number of a buffer's elements that the call uses. */
  int64_t integer;
  /** Any scalar's value. */
  double real;
} kb_provider_argument;

/** A call without its buffers. It meets the entry's requirements, and its range is not empty. */
typedef struct kb_provider_call {
  const char *entry; /**< Its name, never an alias. */
  cl_device_id device;
  kb_range range;
  const kb_provider_argument *arguments; /**< One for each parameter. */
  cl_uint argument_count;
} kb_provider_call;

typedef struct kb_provider_buffer {
  /** The buffer's own memory. Null for a scalar, and for a buffer that the call does not use. */
  void *data;
  /** Null unless the buffer is frozen. Else a place, null at first, for what the provider makes of
   *  the contents, such as weights in another layout. It is the same for equal calls. */
  void **kept;
} kb_provider_buffer;

/** Calls of `run` come from one thread, one at a time. Any thread may call the others. */
typedef struct kb_provider {
  uint32_t version; /**< KB_PROVIDER_VERSION */
  const char *name;
  cl_bool (*serves)(const char *entry, cl_device_id device);
  /** Makes a plan for any number of runs, or returns null to leave the call to another. */
  void *(*prepare)(const kb_provider_call *call);
  /** `buffers` has an entry for each parameter. Returns null, or what went wrong. All that can be
   *  expected to fail belongs in `prepare`. */
  const char *(*run)(void *plan, const kb_provider_buffer *buffers);
  void (*release_plan)(void *plan);
  /** May be null if nothing is kept. */
  void (*release_kept)(void *kept);
  /** Must be zero. */
  uintptr_t reserved[3];
  /** May be null. Whether the provider serves an entry only if it is chosen by name or by way, as
   *  when a tuned kernel is faster. `has_tuned` says whether the module has one for the device. */
  cl_bool (*is_on_request)(const char *entry, cl_bool has_tuned);
} kb_provider;

/** What a plug-in defines. */
KB_API KB_DLL_EXPORT const kb_provider *kb_get_provider(void);

KB_END_C

#endif
