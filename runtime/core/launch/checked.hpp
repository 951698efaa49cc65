// A launch of a kernel that was generated with --checked. It is an ordinary launch of the kernel's
// checked form, with more arguments. The kernel itself never has a launcher, so the fast path need
// not look for checks.
#pragma once

#include <kernelbind/abi.h>

namespace kernelbind {

/// `launch` is the general path.
void launch_checked(const kb_kernel &kernel, const kb_launch &how, const kb_arg *args,
                    void (*launch)(const kb_kernel &, const kb_launch &, const kb_arg *));

} // namespace kernelbind
