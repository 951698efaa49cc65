// KERNELBIND_DEBUG: checks of a launch that cost too much to make always, and that a driver may not
// make at all. They are also made after a driver has refused a launch, to find the cause.
#pragma once

#include "core/device/context.hpp"

#include <kernelbind/abi.h>

namespace kernelbind::debug {

/// As the access mode says, but a const pointer is trusted unless a store through it was found.
bool may_write(const kb_kernel &kernel, const kb_parameter &parameter);

/// Before the kernel is built.
void check_device(const kb_kernel &kernel, const DeviceFacts &device);

/// Before the arguments are set.
void check_arguments(const kb_kernel &kernel, const kb_arg *args, const Queue &queue);

/// All that the checks above object to, and what else a driver may have refused a launch for.
std::vector<std::string> find_faults(const kb_kernel &kernel, const kb_arg *args,
                                     const Queue &queue);

} // namespace kernelbind::debug
