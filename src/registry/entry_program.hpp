// Parses an entry with the same frontend as users' kernels.
#pragma once

#include "ir/module.hpp"
#include "registry/registry.hpp"

namespace kernelbind::registry {

/// A program of one kernel, which is a built-in. Throws with the compiler's messages if the entry
/// does not parse, and if its directives do not fit its parameters.
ir::Program read_program(const Registry &registry, const Selection &selection);

/// The same without the parse, so that it has no parameters and no source. That is enough to list
/// its implementations, unless a driver has a built-in kernel of its name.
ir::Program outline_program(const Selection &selection);

} // namespace kernelbind::registry
