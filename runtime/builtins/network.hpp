// Runs the plans of <kernelbind/network_abi.h>.
#pragma once

#include <kernelbind/abi.h>

namespace kernelbind::builtins {

/// Frees the weights and intermediate buffers of a module's networks, or of those in a context.
void release_networks(const kb_module *module, cl_context context);

} // namespace kernelbind::builtins
