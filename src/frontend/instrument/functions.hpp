// Plans the hidden parameters of each function in one parse, and the checks in its body.
#pragma once

#include "frontend/instrument/plan.hpp"
#include "frontend/parser/tool.hpp"

namespace kernelbind::frontend::instrument {

/// The parse is of a Configuration of the plan's source.
void plan_functions(const ParsedFile &parsed, Plan &plan);

} // namespace kernelbind::frontend::instrument
