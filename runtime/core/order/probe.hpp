// Asking the driver when a command could start. That takes in every order that it knows, also the
// barriers and markers of the user's own OpenCL calls, which the runtime does not see.
#pragma once

#include "core/order/history.hpp"

#include <chrono>
#include <functional>

namespace kernelbind::order {

/// Enqueues a command that does nothing, where the real one would go.
Ref<cl_event> enqueue_probe(const Position &position);

/// Whether the command of `event`, on `device`, has been freed of all that it waits for.
bool has_started(cl_event event, const DeviceFacts &device);

/// Polls until `condition` holds, and is false if it gives up: the device may be waiting for
/// something that this thread has yet to do.
bool poll_until(const std::function<bool()> &condition,
                std::chrono::milliseconds limit = std::chrono::seconds(1));

} // namespace kernelbind::order
