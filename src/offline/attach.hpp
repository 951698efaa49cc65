// Giving programs the binaries that were made elsewhere.
#pragma once

#include "ir/module.hpp"

#include <span>

namespace kernelbind::offline {

/// Adds the file at `path` to the program that it is of, which its record or else its name tells.
/// A file that is not to be embedded need not exist yet. Throws if it is damaged or stale, or is of
/// none of the programs, or holds source that is to be hidden.
void attach_binary(const std::string &path, std::span<ir::Program *const> programs, bool embed,
                   bool hides_source = false);

} // namespace kernelbind::offline
