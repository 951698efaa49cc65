// Several programs as one, for a device that holds one program at a time.
#pragma once

#include "ir/module.hpp"

#include <span>

namespace kernelbind::offline {

/// A program named `file` that has the kernels of all the `members`, which must be OpenCL C and
/// have the same options. Each keeps its own macros, functions and types. Throws std::runtime_error
/// if two have different kernels of one name, or the kernels do not come out as they were.
ir::Program join_programs(const std::string &file, std::span<ir::Program *const> members);

} // namespace kernelbind::offline
