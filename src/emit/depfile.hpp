// Dependency files that Make, Ninja and CMake all read.
#pragma once

#include <string>
#include <vector>

namespace kernelbind::emit {

/// Throws std::runtime_error for a path that the format cannot hold.
std::string render_depfile(const std::vector<std::string> &outputs,
                           const std::vector<std::string> &inputs);

} // namespace kernelbind::emit
