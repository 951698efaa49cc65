#include "os/file.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kernelbind::os {
namespace {

int flags_for(Open mode) {
  constexpr int write = O_WRONLY | O_CREAT;
  constexpr int flags[] = {O_RDONLY,         O_RDONLY | O_NONBLOCK, write, write | O_TRUNC,
                           O_RDWR | O_CREAT, write | O_EXCL,        O_RDWR};
  return flags[static_cast<int>(mode)] | O_CLOEXEC;
}

/// `call` is one of the stat functions, given the place for its answer.
std::optional<FileStatus> status_from(auto call) {
  struct stat status{};
  if (call(&status) != 0)
    return std::nullopt;
  return FileStatus{S_ISREG(status.st_mode), status.st_uid == geteuid(),
                    (status.st_mode & (S_IWGRP | S_IWOTH)) != 0,
                    static_cast<std::uint64_t>(status.st_size),
                    std::chrono::seconds(status.st_mtim.tv_sec) +
                        std::chrono::nanoseconds(status.st_mtim.tv_nsec)};
}

/// `move(done)` moves some of the bytes that follow the first `done`.
bool move_all(std::size_t size, auto move) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = move(done);
    if (moved == 0)
      errno = EIO;
    if (moved > 0)
      done += moved;
    else if (errno != EINTR)
      return false;
  }
  return true;
}

bool write_all(int file, std::string_view bytes) {
  return move_all(bytes.size(),
                  [&](std::size_t done) { return write(file, &bytes[done], bytes.size() - done); });
}

/// The user's descriptor may be one that does not block.
std::ptrdiff_t move_some(int file, short readiness, auto move) {
  for (;;) {
    const ssize_t moved = move();
    if (moved >= 0 || (errno != EINTR && errno != EAGAIN))
      return moved >= 0 ? moved : -errno;
    pollfd wanted{file, readiness, 0};
    poll(&wanted, 1, -1);
  }
}

/// Returns the type of lock that fcntl() leaves in the range, or -1.
int control_lock(int file, int command, short type, off_t start, off_t length) {
  struct flock range{};
  range.l_type = type;
  range.l_start = start;
  range.l_len = length;
  return fcntl(file, command, &range) == 0 ? range.l_type : -1;
}

} // namespace

std::error_code last_error() { return {errno, std::generic_category()}; }

std::filesystem::path to_path(std::string_view text) { return text; }

File::File(const std::filesystem::path &path, Open mode)
    : handle_(open(path.c_str(), flags_for(mode), 0666)) {}

File File::duplicate(int descriptor) {
  File file;
  file.handle_ = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  return file;
}

File::~File() {
  if (*this)
    close(handle_);
}

std::optional<FileStatus> File::status() const {
  return status_from([&](auto *status) { return *this ? fstat(handle_, status) : -1; });
}

bool File::read_at(std::uint64_t offset, void *data, std::size_t size) const {
  return move_all(size, [&](std::size_t done) {
    return pread(handle_, static_cast<char *>(data) + done, size - done, offset + done);
  });
}

bool File::write_at(std::uint64_t offset, const void *data, std::size_t size) const {
  return move_all(size, [&](std::size_t done) {
    return pwrite(handle_, static_cast<const char *>(data) + done, size - done, offset + done);
  });
}

bool File::write(std::string_view bytes) const { return write_all(handle_, bytes); }

std::ptrdiff_t File::read_some(void *data, std::size_t size) const {
  return move_some(handle_, POLLIN, [&] { return ::read(handle_, data, size); });
}

std::ptrdiff_t File::write_some(const void *data, std::size_t size) const {
  return move_some(handle_, POLLOUT, [&] { return ::write(handle_, data, size); });
}

bool File::resize(std::uint64_t size) const { return ftruncate(handle_, size) == 0; }

void File::touch() const {
  timespec times[2];
  clock_gettime(CLOCK_REALTIME, &times[0]);
  times[1] = times[0];
  futimens(handle_, times);
}

std::shared_ptr<const char> File::map(std::size_t size) const {
  void *start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, handle_, 0);
  if (start == MAP_FAILED)
    return nullptr;
  return {static_cast<const char *>(start), [=](const char *) { munmap(start, size); }};
}

Locking File::lock(bool wait) const {
  if (flock(handle_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0)
    return Locking::acquired;
  return errno == EWOULDBLOCK ? Locking::busy : Locking::unsupported;
}

void File::unlock() const { flock(handle_, LOCK_UN); }

Locking File::lock_byte(std::uint64_t offset, bool shared) const {
  if (control_lock(handle_, F_OFD_SETLK, shared ? F_RDLCK : F_WRLCK, offset, 1) != -1)
    return Locking::acquired;
  const bool is_busy = errno == EAGAIN || errno == EACCES || errno == EINTR;
  return is_busy ? Locking::busy : Locking::unsupported;
}

bool File::is_byte_locked_by_others(std::uint64_t offset) const {
  const int type = control_lock(handle_, F_OFD_GETLK, F_WRLCK, offset, 1);
  return type == F_RDLCK || type == F_WRLCK;
}

void File::unlock_bytes() const { control_lock(handle_, F_OFD_SETLK, F_UNLCK, 0, 0); }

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

std::optional<FileStatus> status_of(const std::filesystem::path &path) {
  return status_from([&](auto *status) { return lstat(path.c_str(), status); });
}

std::filesystem::file_type type_of(const std::filesystem::path &path, std::error_code &error) {
  return std::filesystem::status(path, error).type();
}

std::vector<std::string> names_in(const std::filesystem::path &folder, std::error_code &error) {
  std::vector<std::string> names;
  for (const auto &item : std::filesystem::directory_iterator(folder, error))
    names.push_back(item.path().filename());
  return names;
}

std::error_code replace_file(const std::filesystem::path &path, std::string_view bytes) {
  std::string temporary = path.string() + ".XXXXXX";
  const int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0)
    return last_error();
  const bool written = write_all(file, bytes);
  if (close(file) == 0 && written && rename(temporary.c_str(), path.c_str()) == 0)
    return {};
  const std::error_code error = last_error();
  unlink(temporary.c_str());
  return error;
}

bool matches_glob(const std::string &text, const std::string &pattern) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

} // namespace kernelbind::os
