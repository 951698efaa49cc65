// Dependency files that Make, Ninja and CMake all read.
#pragma once

#include <string>
#include <vector>

namespace kernelbind::driver {

/// The text of the depfile at `path`. For each input whose name one of the three would misread, it
/// makes a symbolic link beside that file, and lists the link. Throws std::runtime_error for a path
/// that the format cannot hold.
std::string depfile_text(const std::string &path, const std::vector<std::string> &targets,
                         const std::vector<std::string> &inputs);

} // namespace kernelbind::driver
