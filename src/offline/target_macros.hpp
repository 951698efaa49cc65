// OpenCL C for Clang or a driver carries checks of its interface. C++ and the sources for FPGA
// tools carry none, so they are read a second time, under the target's own macros.
#pragma once

#include "offline/plan/plan.hpp"

namespace kernelbind::offline {

/// Throws if the target's compiler would see a kernel's parameters otherwise than the wrappers do.
void refuse_other_interfaces(const Job &job);

} // namespace kernelbind::offline
