// The files that releases stored.
#pragma once

#include <filesystem>
#include <fnmatch.h>
#include <vector>

namespace kernelbind::test {

/// The files in every release's formats/ whose names match.
inline std::vector<std::filesystem::path> samples_named(const char *pattern) {
  std::vector<std::filesystem::path> found;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(GOLDEN))
    if (const std::filesystem::path &path = entry.path();
        path.parent_path().filename() == "formats" &&
        fnmatch(pattern, path.filename().c_str(), 0) == 0)
      found.push_back(path);
  return found;
}

} // namespace kernelbind::test
