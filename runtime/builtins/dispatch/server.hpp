// Finds the service of a built-in, for launches and for the public functions.
#pragma once

#include "builtins/dispatch/service.hpp"

namespace kernelbind::builtins {

/// Made at first use, and kept until its module or its context is released. `queue` may be null.
std::shared_ptr<Service> find_service(const kb_kernel *kernel, cl_command_queue queue);

/// Sets this thread's kb_last_implementation(). `name` must never be freed.
void note_implementation(const char *name);

} // namespace kernelbind::builtins
