// Launching a kernel. kb_enqueue() takes a fast path if the thread has launched the kernel on that
// queue with equal options before and the launch has no wait list, offset or the like, and else the
// general path.
#pragma once

#include <kernelbind/abi.h>

namespace kernelbind {

/// Throws for flags and reserved members that mean nothing, and for what a served kernel cannot do.
void check_members(const kb_kernel &kernel, const kb_launch &how);

/// The general path. It throws.
void launch(const kb_kernel &kernel, const kb_launch &how, const kb_arg *args);

/// Returns `status`, after setting the launch's event to null if that is a failure.
inline cl_int clear_event_on_failure(const kb_launch *how, cl_int status) {
  if (status != CL_SUCCESS && how && how->event)
    *how->event = nullptr;
  return status;
}

} // namespace kernelbind
