// What goes into a binary besides the program: linked objects, and the user's flags with the files
// that they name.
#pragma once

#include "offline/files.hpp"
#include "offline/target.hpp"

#include <span>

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

/// Whether the scope of a flag is the target, or a stage of it.
bool is_scope_of(std::string_view scope, std::string_view target);

/// Both are stored in binaries, and are the same wherever the files are.
std::string linked_digest(std::span<const Object> objects, std::string_view target);
std::string flags_digest(const Settings &settings, std::string_view target);

} // namespace kernelbind::offline
