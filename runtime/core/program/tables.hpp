// Shared libraries that define one module's symbols with different code. The dynamic loader gives
// all of them the first library's tables, so none may launch from those.
#pragma once

#include <kernelbind/abi.h>

namespace kernelbind {

/// Throws if another library's module has collided with this one.
void check_no_collision(const kb_module &module);

} // namespace kernelbind
