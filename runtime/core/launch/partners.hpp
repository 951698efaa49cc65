// Kernels that are joined by channels must run at the same time. A launch that could start only
// after its partner has finished is refused, since both would wait for ever.
#pragma once

#include "core/device/context.hpp"

#include <kernelbind/abi.h>

namespace kernelbind {

bool has_partners(const kb_kernel &kernel);

/// Throws if `other` is a partner and its launch has other options. It is then in another build,
/// which has other channels.
void check_same_options(const kb_kernel &kernel, const kb_launch &how, const kb_kernel &other,
                        std::string_view its_options);

/// Throws if the launch would be held behind a partner that is waiting for it, or would not reach
/// it.
void refuse_deadlock(const kb_kernel &kernel, const Queue &queue, const kb_launch &how);

/// Call after each launch of a kernel that has partners.
void note_launch(const kb_kernel &kernel, const Queue &queue, const kb_launch &how, cl_event event);

} // namespace kernelbind
