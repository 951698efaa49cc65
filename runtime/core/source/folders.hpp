// The folders of KERNELBIND_SOURCE_DIR, from which kernel files are read in place of embedded ones.
#pragma once

#include "formats/source_text.hpp"

#include <filesystem>
#include <vector>

namespace kernelbind::source {

struct Folders {
  static Folders from_environment();

  /// Throws if one of them is no folder.
  void check() const;
  /// The path of `name` in the first folder that has such a file, or an empty one.
  std::filesystem::path find(const std::string &name) const;
  /// For a message: that `name` was not found, and what to do.
  std::string describe_absence(std::string_view name) const;

  bool empty() const { return paths.empty(); }

  std::vector<std::filesystem::path> paths;
  /// Whether a file that is in none of them is taken from the module.
  bool allow_embedded = true;
};

bool is_file(const std::filesystem::path &path);
format::SourceText read_file(const std::filesystem::path &path);

} // namespace kernelbind::source
