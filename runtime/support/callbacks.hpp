// Events' callbacks. The runtime polls events, and a callback only tells it sooner.
#pragma once

#include "support/drivers.hpp"

#include <kernelbind/base.h>

#include <atomic>

namespace kernelbind {

/// One for each library. An event does not cheaply tell its driver, so one such driver ends all
/// callbacks.
inline constinit std::atomic<bool> avoids_callbacks = false;

/// Call before giving call_back_at_end() an event of the driver's.
inline void allow_for_callbacks_of(const Driver &driver) {
  if (driver.callbacks_are_unsafe)
    avoids_callbacks = true;
}

/// Asks for a call when the event finishes, which may never come.
inline void call_back_at_end(cl_event event, void(CL_CALLBACK *function)(cl_event, cl_int, void *),
                             void *user) noexcept {
  if (!avoids_callbacks)
    clSetEventCallback(event, CL_COMPLETE, function, user);
}

} // namespace kernelbind
