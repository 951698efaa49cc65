// Giving programs the binaries that were made elsewhere.
#pragma once

#include "ir/module.hpp"

#include <functional>
#include <span>

namespace kernelbind::offline {

/// As in binary::Record. An empty one takes any.
struct InputDigests {
  std::string linked, flags;
};

/// What a binary for a target must have been built with.
using WantedInputs = std::function<InputDigests(const std::string &target)>;

/// Adds the file at `path` to the program that it is of, which its record or else its name tells.
/// A file that is not to be embedded need not exist yet. Throws if it is damaged or stale, or is of
/// none of the programs, or holds source that is to be hidden.
void attach_binary(const std::string &path, std::span<ir::Program *const> programs, bool embed,
                   bool hides_source = false, const WantedInputs &wanted_inputs = {});

} // namespace kernelbind::offline
