// For a driver that has nowhere to put a buffer until a program is loaded.
#pragma once

#include "core/device/context.hpp"

namespace kernelbind {

/// For memory that has neither a bank nor a host copy. If the runtime has no program on the device,
/// this loads the first binary that the device takes. Without one, the transfer is left to the
/// driver: the user may have loaded a program.
void prepare_for_transfers(const Queue &queue);

} // namespace kernelbind
