// Files, folders, pipes and their locks. A function that fails returns false or nothing, and
// last_error() says why until the thread's next call of the system. Programs that are started
// inherit no file.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace kernelbind::os {

std::error_code last_error();

/// Use this, and not the constructor, which on Windows may not take the text for UTF-8. The way
/// back is string().
std::filesystem::path to_path(std::string_view text);

struct FileStatus {
  bool is_regular;
  bool is_own; ///< by the user that the process acts as
  bool others_can_write;
  std::uint64_t size;
  std::chrono::nanoseconds modified; ///< since the epoch of the system clock
};

enum class Open {
  read,
  read_without_waiting, ///< opens a named pipe even if it has no writer
  write,                ///< makes the file if it is missing
  replace,              ///< the same, and empties it
  update,               ///< reads and writes, and makes the file if it is missing
  create,               ///< writes, and fails if the file exists
  modify,               ///< reads and writes, and fails if the file is missing
};

enum class Locking { acquired, busy, unsupported };

/// Owns an open file, or none.
class File {
public:
  File() = default;
  File(const std::filesystem::path &path, Open mode);
  /// A second handle to the file behind one of the C library's descriptors.
  static File duplicate(int descriptor);
  File(File &&other) noexcept
      : handle_(std::exchange(other.handle_, -1)), locked_bytes_(std::move(other.locked_bytes_)) {}
  File &operator=(File &&other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(locked_bytes_, other.locked_bytes_);
    return *this;
  }
  ~File();

  explicit operator bool() const { return handle_ != -1; }
  std::optional<FileStatus> status() const;

  /// These move all of the bytes, or fail.
  bool read_at(std::uint64_t offset, void *data, std::size_t size) const;
  bool write_at(std::uint64_t offset, const void *data, std::size_t size) const;
  bool write(std::string_view bytes) const;

  /// These wait until some bytes can be moved. They return how many were, or minus a std::errc.
  std::ptrdiff_t read_some(void *data, std::size_t size) const;
  std::ptrdiff_t write_some(const void *data, std::size_t size) const;

  bool resize(std::uint64_t size) const;
  /// Sets the time of modification to now, more finely than a write does.
  void touch() const;
  /// The first `size` bytes, which must be some, as read-only memory that may outlive the file.
  std::shared_ptr<const char> map(std::size_t size) const;

  /// Locks belong to this File, so they keep other threads out as well as other processes. They end
  /// with the process. Closing does not end them while a forked child has the file too.
  Locking lock(bool wait) const;
  void unlock() const;
  /// Locks of single bytes, which need not exist. These never wait.
  Locking lock_byte(std::uint64_t offset, bool shared) const;
  bool is_byte_locked_by_others(std::uint64_t offset) const;
  void unlock_bytes() const;

private:
  friend class Folder;
  std::intptr_t handle_ = -1;
  /// For Windows, which neither tells whose a lock is, nor ends all of a file's at once.
  mutable std::vector<std::uint64_t> locked_bytes_;
};

/// A folder that is held open, so that changes to the folders above it cannot redirect its user.
/// Links are never followed, a named pipe holds nothing up, and new files are for their owner
/// alone.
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
  std::filesystem::path path_; ///< For Windows, which opens nothing relative to a handle.
};

/// Makes a folder and its missing parents, closed to other users from the first moment, which
/// std::filesystem cannot do. Succeeds if it exists, too.
bool make_private_folders(const std::filesystem::path &path);

/// Of a link itself, not of its target.
std::optional<FileStatus> status_of(const std::filesystem::path &path);

/// Of a link's target. These two take long paths, which std::filesystem does not on Windows.
std::filesystem::file_type type_of(const std::filesystem::path &path, std::error_code &error);
std::vector<std::string> names_in(const std::filesystem::path &folder, std::error_code &error);

/// Writes a file that only its owner can read. Other processes see all of it or none. Only
/// the tuner needs it, so Windows has none.
std::error_code replace_file(const std::filesystem::path &path, std::string_view bytes);

/// Whether `text` matches a pattern with *, ? and [...], as a shell matches names.
bool matches_glob(const std::string &text, const std::string &pattern);

} // namespace kernelbind::os
