// Pipes.
#pragma once

#include <kernelbind/base.h>

namespace kernelbind {

/// As kb_can_retain().
bool can_retain(cl_mem memory);

} // namespace kernelbind
