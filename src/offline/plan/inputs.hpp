// What goes into a binary besides the program: linked objects, and the user's flags with the files
// that they name.
#pragma once

#include "offline/plan/job.hpp"

namespace kernelbind::offline {

/// A word of --target-flag.
struct Flag {
  std::string text; ///< All of it, or what comes ahead of `path`.
  /// Absolute. Empty unless it ends in the path of a file or a folder.
  std::string path = {};
  /// The file that it names: by `path`, or by a name that a folder of -I or -L has.
  std::string file = {};
};

/// The flags of these scopes, in order.
std::vector<Flag> flags_of(const Settings &settings, std::span<const std::string_view> scopes);

/// Whether the scope of a flag is the target, or a stage of it: TARGET-compile or TARGET-link.
bool is_scope_of(std::string_view scope, std::string_view target);

/// Binaries store both. They depend on the files' content, and not on their paths.
std::string linked_digest(std::span<const Object> objects, std::string_view target);
std::string flags_digest(const Settings &settings, std::string_view target);

} // namespace kernelbind::offline
