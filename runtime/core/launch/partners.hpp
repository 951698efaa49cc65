// Kernels that are joined by channels must run at the same time. A launch that could start only
// after its partner has finished is refused, since both would wait for ever.
#pragma once

#include "core/device/context.hpp"

#include <kernelbind/abi.h>

namespace kernelbind {

bool has_partners(const kb_kernel &kernel);

/// Throws if the launch would be held behind a partner that is waiting for it.
void refuse_deadlock(const kb_kernel &kernel, const Queue &queue, const kb_launch &how);

/// Call after each launch of a kernel that has partners.
void note_launch(const kb_kernel &kernel, const Queue &queue, cl_event event);

} // namespace kernelbind
