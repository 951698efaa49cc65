// Choosing the route of a buffer's read or write, and giving a staged one its place in the queue.
#pragma once

#include "core/memory/stage.hpp"

namespace kernelbind {

/// The stage that would make this copy faster, or null. `copy.buffer` is not looked at.
std::shared_ptr<Stage> worthwhile_stage(const Queue &queue, const HostCopy &copy);

/// Reads or writes a range that has been checked and is not empty, by the transfer's route.
void route_copy(const Transfer &transfer, const HostCopy &copy);

} // namespace kernelbind
