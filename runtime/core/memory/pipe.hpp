// Pipes.
#pragma once

#include <kernelbind/base.h>

namespace kernelbind::core {

/// As kb_can_retain().
bool can_retain(cl_mem memory);

} // namespace kernelbind::core
