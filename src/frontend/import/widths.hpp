// Finds the buffers whose vector width an option may change.
#pragma once

#include "frontend/parser/declarations.hpp"
#include "frontend/parser/tool.hpp"

namespace kernelbind::frontend {

/// Sets Parameter::may_change_width. `program` must have all the kernels of `declarations`.
void find_changeable_widths(const ParsedFile &parsed, const Declarations &declarations,
                            ir::Program &program);

} // namespace kernelbind::frontend
