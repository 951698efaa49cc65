// The way from a wrapper to the driver.
#pragma once

#include <kernelbind/abi.h>

namespace kernelbind {

/// As kb_enqueue(), but it throws.
void launch(const kb_kernel &kernel, const kb_launch &how, const kb_arg *args);

} // namespace kernelbind
