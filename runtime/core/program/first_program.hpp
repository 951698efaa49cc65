// For a driver that has nowhere to put a buffer until a program is loaded.
#pragma once

#include "core/device/context.hpp"

namespace kernelbind {

/// If the queue's driver needs a program before a transfer, and the runtime has none on the device,
/// loads the first binary that the device takes. Without one, the transfer is left to the driver:
/// the user may have loaded a program.
void prepare_for_transfers(const Queue &queue);

} // namespace kernelbind
