#include "os/folder.hpp"

#include "os/posix.hpp"

namespace kernelbind::os {

Folder::Folder(const std::filesystem::path &path) {
  self_.handle_ = ::open(path.c_str(), O_DIRECTORY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

File Folder::open(const std::string &name, Open mode) const {
  File file;
  file.handle_ =
      openat(self_.handle_, name.c_str(), flags_for(mode) | O_NOFOLLOW | O_NONBLOCK, 0600);
  return file;
}

std::optional<FileStatus> Folder::status_of(const std::string &name) const {
  return status_from([&](auto *status) {
    return fstatat(self_.handle_, name.c_str(), status, AT_SYMLINK_NOFOLLOW);
  });
}

bool Folder::rename(const std::string &from, const std::string &to) const {
  return renameat(self_.handle_, from.c_str(), self_.handle_, to.c_str()) == 0;
}

bool Folder::remove(const std::string &name) const {
  return unlinkat(self_.handle_, name.c_str(), 0) == 0 || errno == ENOENT;
}

bool make_private_folders(const std::filesystem::path &path) {
  const auto make = [&] { return mkdir(path.c_str(), 0700) == 0 || errno == EEXIST; };
  return make() || (errno == ENOENT && path.has_parent_path() &&
                    make_private_folders(path.parent_path()) && make());
}

} // namespace kernelbind::os
