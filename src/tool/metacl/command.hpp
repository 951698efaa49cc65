// The metaCL command.
#pragma once

#include <span>

namespace kernelbind::tool::metacl {

/// Throws an error to be printed.
void run(std::span<const char *const> arguments);

} // namespace kernelbind::tool::metacl
