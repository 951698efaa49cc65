// Finding a context's kernels.
#pragma once

#include "openvx/graph/graph.hpp"

namespace kernelbind::openvx {

/// The kernel of an entry of Context::kernels, which is made now if it is a standard function's.
Kernel &kernel_of(Context &context, Context::ListedKernel &listed);

/// Refuses a number that the context has no kernel for.
Kernel &kernel_with_id(Context &context, vx_enum id);

} // namespace kernelbind::openvx
