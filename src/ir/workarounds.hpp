#pragma once

#include "ir/module.hpp"

namespace kernelbind::ir {

/// Puts lines before the source where a known driver would otherwise run it wrongly.
void add_driver_workarounds(Program &program);

} // namespace kernelbind::ir
