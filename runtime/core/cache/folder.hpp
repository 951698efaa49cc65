// The folder of entries: who may write it, its locks and its size.
#pragma once

#include "os/file.hpp"
#include "support/digest.hpp"

#include <span>
#include <vector>

namespace kernelbind::cache {

/// Two bytes of the folder's lock file: the holder locks one, and waiters share the other. The
/// system lets go if the process dies.
class Lock {
public:
  Lock() = default;
  Lock(os::File file, std::uint64_t number, std::chrono::milliseconds timeout) noexcept;
  Lock(Lock &&) noexcept = default;
  Lock &operator=(Lock &&) noexcept = default;
  ~Lock();

  /// False if the wait was too long, or the folder is read-only or has no locks.
  bool held() const noexcept { return bool(file_); }
  bool has_waiters() const noexcept;

private:
  os::File file_;
  std::uint64_t waiters_byte_ = 0;
};

struct Usage {
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
};

/// This user's entries under a cache folder. All access is through one checked handle, so it
/// does not matter who can write the folders above. Failures throw std::system_error.
class Folder {
public:
  /// Makes the folder if it is missing.
  explicit Folder(const std::filesystem::path &root);

  /// Nothing if the entry is missing, damaged or open to others.
  std::optional<std::vector<unsigned char>> read(const Digest &key) const;

  /// Makes room within `limit` bytes first, dropping the entries that were used least recently.
  void write(const Digest &key, std::span<const unsigned char> bytes, std::uint64_t limit) const;

  void remove(const Digest &key) const;
  void clear() const;
  Usage usage() const;
  Lock lock(const Digest &key, std::chrono::milliseconds timeout) const;

private:
  struct File {
    std::string name;
    bool temporary;
    std::uint64_t bytes;
    std::chrono::nanoseconds used;
  };

  std::vector<File> own_files() const;
  Lock take_lock(std::uint64_t number, std::chrono::milliseconds timeout) const;
  void shrink_to(std::uint64_t bytes, const Lock &writing, const std::string &ignored) const;
  void unlink(const std::string &name) const;
  [[noreturn]] void fail(const char *action, std::error_code error = os::last_error()) const;

  std::filesystem::path path_;
  os::Folder folder_;
};

} // namespace kernelbind::cache
