// C++ for OpenCL that has no binary runs as OpenCL C, which the printer makes of it.
#pragma once

#include "ir/module.hpp"

namespace kernelbind::driver {

/// Sets the program's printed_source, or warns why it runs only from a binary.
void add_printed_source(ir::Program &program);

} // namespace kernelbind::driver
