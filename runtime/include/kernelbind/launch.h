/* How a kernel is launched: the first argument of every wrapper. */
#ifndef KERNELBIND_LAUNCH_H
#define KERNELBIND_LAUNCH_H

#include <kernelbind/base.h>
#include <kernelbind/options.h>

KB_BEGIN_C

/** Sizes or offsets in one to three dimensions. With zero dimensions, it is not given. */
typedef struct kb_range {
  cl_uint dimensions;
  size_t size[3];
} kb_range;

static inline kb_range kb_range1(size_t x) {
  kb_range range = {1, {x, 0, 0}};
  return range;
}

static inline kb_range kb_range2(size_t x, size_t y) {
  kb_range range = {2, {x, y, 0}};
  return range;
}

static inline kb_range kb_range3(size_t x, size_t y, size_t z) {
  kb_range range = {3, {x, y, z}};
  return range;
}

/** kb_launch.flags: a set of bits. */
enum {
  /** Rounds the global size up to a multiple of the local size, or else of the kernel's required
   *  size, if it has one. The kernel must then test its ids. */
  KB_LAUNCH_ROUND_UP = 1 << 0,
  /** Skips the check of the buffers' sizes, and KERNELBIND_DEBUG's checks of order. */
  KB_LAUNCH_UNCHECKED = 1 << 1
};

/** Zero is the default of every member. */
typedef struct kb_launch {
  /** Default: kb_default_queue(). */
  cl_command_queue queue;
  /** Required, except for a single-work-item kernel. An empty range runs nothing, yet honours
   *  `wait` and `event`. */
  kb_range global;
  /** Default: the kernel's required size, else the driver's choice. */
  kb_range local;
  kb_range offset;
  /** Events to wait for, of any context. */
  const cl_event *wait;
  cl_uint wait_count;
  /** Receives the launch's event, which you release; null after a failure. */
  cl_event *event;
  /** Whether to return only when the kernel has finished. */
  cl_bool blocking;
  /** Shared virtual memory that the kernel reaches through pointers stored in memory. */
  void *const *indirect;
  cl_uint indirect_count;
  /** Build options, which follow the module's own. */
  const kb_option_set *options;
  /** KB_LAUNCH_ bits. */
  uintptr_t flags;
  /** Must be zero. */
  uintptr_t reserved[2];
} kb_launch;

/** A kernel with its arguments, from a generated NAME_KERNEL_bind(). It holds a copy of each value
 *  and a reference to each object. Any number of threads may launch it at once. */
typedef struct kb_bound kb_bound;

KB_API cl_int kb_launch_bound(const kb_launch *how, const kb_bound *bound);

/** Runs the kernel once on copies of the buffers and images that it writes, and waits for it. That
 *  changes none of them, and takes the costs of a first launch with these sizes out of a timing. */
KB_API cl_int kb_warm_up(const kb_launch *how, const kb_bound *bound);

/** Replaces the argument of the global or constant pointer named `parameter` with a pointer into
 *  shared virtual memory. No other thread may be using `bound`. */
KB_API cl_int kb_bind_svm(kb_bound *bound, const char *parameter, const void *pointer);

/** Null is allowed. Launches in flight are not affected. */
KB_API void kb_release_bound(kb_bound *bound);

KB_END_C

#endif
