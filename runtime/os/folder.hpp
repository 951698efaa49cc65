// A folder that is held open, so that changes to the folders above it cannot redirect its user.
// Links are never followed, a named pipe holds nothing up, and new files are for their owner alone.
// Failures are reported as in file.hpp.
#pragma once

#include "os/file.hpp"

namespace kernelbind::os {

class Folder {
public:
  Folder() = default;
  explicit Folder(const std::filesystem::path &path);

  explicit operator bool() const { return bool(self_); }
  std::optional<FileStatus> status() const { return self_.status(); }

  File open(const std::string &name, Open mode) const;
  std::optional<FileStatus> status_of(const std::string &name) const;
  bool rename(const std::string &from, const std::string &to) const;
  /// Succeeds if there is no such file, too.
  bool remove(const std::string &name) const;

private:
  File self_;
};

/// Makes a folder and its missing parents, closed to other users from the first moment, which
/// std::filesystem cannot do. Succeeds if it exists, too.
bool make_private_folders(const std::filesystem::path &path);

} // namespace kernelbind::os
