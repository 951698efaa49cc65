// The metaCL command.
#pragma once

#include <span>

namespace kernelbind::metacl {

/// Returns the exit status, or throws an error to be printed.
int run(std::span<const char *const> arguments);

} // namespace kernelbind::metacl
