// Files, pipes and their locks. A function that fails returns false or nothing, and last_error()
// says why until the thread's next call of the system. Programs that are started inherit no file.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace kernelbind::os {

std::error_code last_error();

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
};

enum class Locking { acquired, busy, unsupported };

/// Owns an open file, or none.
class File {
public:
  File() = default;
  File(const std::filesystem::path &path, Open mode);
  /// A second handle to the file behind one of the C library's descriptors.
  static File duplicate(int descriptor);
  File(File &&other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
  File &operator=(File &&other) noexcept {
    std::swap(handle_, other.handle_);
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
};

/// Of a link itself, not of its target.
std::optional<FileStatus> status_of(const std::filesystem::path &path);

/// Writes a file that only its owner can read. Other processes see all of it or none.
std::error_code replace_file(const std::filesystem::path &path, std::string_view bytes);

/// Whether `text` matches a pattern with *, ? and [...], as a shell matches names.
bool matches_glob(const std::string &text, const std::string &pattern);

} // namespace kernelbind::os
