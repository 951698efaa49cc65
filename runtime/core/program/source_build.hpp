// Compiling a program's source together with the checks of its interface.
#pragma once

#include "core/program/build_inputs.hpp"

namespace kernelbind {

/// One build if every check holds. Otherwise it finds those that do not, and builds without them.
/// Throws, with the build log, if the source itself is at fault.
Program build_from_source(const BuildInputs &inputs, cl_context context, const DeviceFacts &device);

} // namespace kernelbind
