// Reading the binaries and objects that were made elsewhere.
#pragma once

#include "offline/plan/job.hpp"

#include <functional>

namespace kernelbind::offline {

/// As in binary::Record. An empty one allows any.
struct InputDigests {
  std::string linked, flags;
};

/// What a binary for a target must have been built with.
using WantedInputs = std::function<InputDigests(const std::string &target)>;

/// Adds the file at `path` to its program, which is found by its record or else by its name.
/// A file that is not to be embedded need not exist yet. Throws if it is damaged or stale, matches
/// none of the programs, or holds source that is to be hidden.
void attach_binary(const std::string &path, std::span<ir::Program *const> programs, bool embed,
                   bool hides_source = false, const WantedInputs &wanted_inputs = {});

/// Throws for a file that is damaged, or is a whole program.
Object read_object(const std::string &path);

} // namespace kernelbind::offline
