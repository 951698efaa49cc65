// Acting on the host when a command has finished.
#pragma once

#include "support/ref.hpp"

#include <functional>
#include <memory>

namespace kernelbind {

/// Is given CL_COMPLETE or a command's negative status. It must neither block nor throw.
using Continuation = std::function<void(cl_int status)>;

/// Calls `then` on a thread of the runtime's when `event` has finished or failed. The event's queue
/// is not flushed. If this throws, `then` is never called.
void when_finished(Ref<cl_event> event, Continuation then);

/// Keeps host memory or objects that a command uses until the command has finished.
void keep_until(cl_event event, std::shared_ptr<const void> memory) noexcept;

/// Returns when all that was kept for commands that have finished has been released.
void release_finished();

/// Sets the status of a user event. Commands are stuck until that works, so it tries again.
void set_user_event(cl_event user_event, cl_int status) noexcept;

} // namespace kernelbind
