// An entry through the frontend that reads users' kernels.
#pragma once

#include "ir/module.hpp"
#include "registry/registry.hpp"

namespace kernelbind::registry {

/// A program of one kernel, which is a built-in. Throws with the compiler's messages if the entry
/// does not parse, and if its directives do not fit its parameters.
ir::Program read_program(const Registry &registry, const Selection &selection);

/// The same without the parse, so that it has no parameters and no source. That is enough to list
/// what serves it, but for a driver's built-in.
ir::Program outline_program(const Selection &selection);

} // namespace kernelbind::registry
