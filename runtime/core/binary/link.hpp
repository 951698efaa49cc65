// Linking a program's compiled source with further sources, objects and libraries.
#pragma once

#include "core/binary/forms.hpp"
#include "support/ref.hpp"

namespace kernelbind::binary {

/// `compiled` is the program's own source, and messages call it `name`. The other sources are
/// compiled with `flags`. Throws, with the driver's log, if one fails or a function is missing.
Ref<cl_program> link(cl_program compiled, const Forms &forms, const std::string &name,
                     const std::string &flags, cl_context context, const DeviceFacts &device);

} // namespace kernelbind::binary
