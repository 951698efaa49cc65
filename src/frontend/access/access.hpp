// What kernels do with their buffers, images and channels, through all the functions they call.
#pragma once

#include "frontend/parser/declarations.hpp"
#include "frontend/parser/tool.hpp"

namespace kernelbind::frontend {

/// Returns `program` with each parameter's access, each kernel's channels and use of `double`, and
/// the functions that it needs from linked files or offers to them. An access holds whichever
/// branches a device's macros turn on. `program` must have all the kernels of `declarations`.
/// `macros` holds the command line's macros, as directives.
ir::Program with_access(ir::Program program, const ParsedFile &parsed,
                        const Declarations &declarations, const Flattened &flattened,
                        const std::string &macros);

} // namespace kernelbind::frontend
