// From the syntax tree to the IR's kernels and types.
#pragma once

#include "frontend/parser/declarations.hpp"
#include "frontend/parser/tool.hpp"

namespace kernelbind::frontend {

/// A program with the kernels of `declarations` in their order, and their types. A kernel that the
/// host cannot call exactly is left out, with an error. The dialect is Intel's if a kernel has one
/// of its attributes.
ir::Program import_kernels(const ParsedFile &parsed, const Declarations &declarations,
                           const Flattened &flattened, Messages &messages);

/// Warns of each kernel that is only declared, or is in a branch that was off.
void warn_of_missing_kernels(const ParsedFile &parsed, const Declarations &declarations,
                             const Flattened &flattened, const ir::Program &program,
                             Messages &messages);

} // namespace kernelbind::frontend
