// A host function as a command of a queue, on its buffers' own memory.
#pragma once

#include "builtins/common/support.hpp"

#include <span>

namespace kernelbind::builtins {

/// Takes a pointer for each buffer, and null for a null one. It must not throw.
using HostFunction = std::function<void(std::span<void *const> memory)>;

/// Enqueues `function` as a launch of `kernel`. The device must have native kernels.
void enqueue_native(const kb_kernel &kernel, const kb_launch &how, std::span<const cl_mem> buffers,
                    HostFunction function);

} // namespace kernelbind::builtins
