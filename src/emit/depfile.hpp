// Dependency files that Make, Ninja and CMake all read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::emit {

/// Whether all three read the path rightly. They escape other characters in ways that disagree, or
/// have no way at all.
bool is_plain_path(std::string_view path);

/// Throws std::runtime_error for a path that the format cannot hold.
std::string render_depfile(const std::vector<std::string> &outputs,
                           const std::vector<std::string> &inputs);

} // namespace kernelbind::emit
