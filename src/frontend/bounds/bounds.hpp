// Where each kernel reads and writes its buffers and its local memory.
#pragma once

#include "frontend/parser/declarations.hpp"
#include "frontend/parser/tool.hpp"

namespace kernelbind::frontend {

/// Returns `program` with each kernel's bounds. It must have its source, its
/// parameters' access, and all the kernels of `declarations`. The last argument is that of Request.
ir::Program with_bounds(ir::Program program, const ParsedFile &parsed,
                        const Declarations &declarations, const Flattened &flattened,
                        const Flags &flags, bool has_other_builds);

} // namespace kernelbind::frontend
