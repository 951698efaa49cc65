// KERNELBIND_DEBUG: the checks of which memory a launch uses, and when.
#pragma once

#include "core/order/command.hpp"

#include <kernelbind/abi.h>

namespace kernelbind::debug {

/// Throws if memory is given for two `restrict` parameters, of which the kernel may write one, or
/// if `command` objects to a use. That may be null.
void check_uses(const kb_kernel &kernel, const kb_launch &how, const kb_arg *args,
                order::Command *command);

/// Has the kernel's server enqueue the launch, which is checked as one command.
void serve_checked(const kb_kernel &kernel, const kb_launch &how, const kb_arg *args);

} // namespace kernelbind::debug
