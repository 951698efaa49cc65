// Temporary files. If a run is killed, the next one removes them.
//
// A run holds a lock on an empty file, `.kernelbind-XXXXXXXX`, and names its temporary files after
// it. The system drops the lock however the run ends, so files whose lock is free are leftovers.
#pragma once

#include "os/file.hpp"

#include <filesystem>
#include <vector>

namespace kernelbind::support {

/// Removes the temporary files in `folder` of runs that have ended. Failures are ignored.
void remove_leftovers(const std::filesystem::path &folder);

/// Hands out unique paths in one folder, and removes whatever is at them when it is destroyed.
class TemporaryFiles {
public:
  /// Throws std::system_error if the folder cannot be written.
  explicit TemporaryFiles(const std::filesystem::path &folder);
  TemporaryFiles(const TemporaryFiles &) = delete;
  TemporaryFiles &operator=(const TemporaryFiles &) = delete;
  ~TemporaryFiles();

  /// A path at which to make a file or a folder.
  std::filesystem::path new_path();

private:
  std::filesystem::path lock_path_;
  os::File lock_;
  std::vector<std::filesystem::path> paths_;
};

} // namespace kernelbind::support
