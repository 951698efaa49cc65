#include "core/cache/folder.hpp"

#include "core/cache/entry.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <memory>
#include <random>
#include <system_error>
#include <thread>

namespace kernelbind::cache {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr off_t writer_lock = 0;
constexpr auto writer_patience = 5s;
constexpr auto temporary_lifetime = 1h;

// Never through a link, never into a child's program, and never stuck on a pipe.
constexpr int open_flags = O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK;

bool is_private(const struct stat &status) {
  return status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/// Small files take more of a disk than their length.
std::uint64_t in_whole_blocks(std::uint64_t bytes) {
  constexpr std::uint64_t block = 4096;
  return (bytes + block - 1) / block * block;
}

std::string entry_name(const Digest &key) {
  return to_hex(key) + ".kb" + std::to_string(entry_version);
}

/// Whether `name` is a digest, then `extension`, then a number.
bool is_named(std::string_view name, std::string_view extension) {
  constexpr std::size_t digits = 2 * Digest{}.size();
  const std::size_t number = digits + extension.size();
  return name.size() > number && name.find_first_not_of("0123456789abcdef") == digits &&
         name.substr(digits).starts_with(extension) &&
         name.find_first_not_of("0123456789", number) == name.npos;
}

/// The system's own stamps are too coarse to order entries that are used together.
void mark_used(const Descriptor &file) {
  timespec times[2];
  clock_gettime(CLOCK_REALTIME, &times[0]);
  times[1] = times[0];
  futimens(file.get(), times);
}

/// Unlike std::filesystem::create_directories, this keeps others out from the first moment.
void make_private_folders(const fs::path &path) {
  if (mkdir(path.c_str(), 0700) == 0 || errno != ENOENT || !path.has_parent_path())
    return;
  make_private_folders(path.parent_path());
  mkdir(path.c_str(), 0700);
}

struct flock lock_range(short type, off_t start, off_t length) {
  struct flock range = {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = start;
  range.l_len = length;
  return range;
}

bool set_lock(const Descriptor &file, short type, off_t start, off_t length = 1) {
  struct flock range = lock_range(type, start, length);
  return fcntl(file.get(), F_OFD_SETLK, &range) == 0;
}

} // namespace

Lock::Lock(Descriptor file, off_t number, std::chrono::milliseconds patience) noexcept
    : waiters_byte_(2 * number + 1) {
  // Polling, because a blocking wait cannot be bounded, and the holder may have been stopped.
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (auto pause = 1ms; !set_lock(file, F_WRLCK, 2 * number); pause = std::min(2 * pause, 20ms)) {
    const bool busy = errno == EAGAIN || errno == EACCES || errno == EINTR;
    if (!busy || std::chrono::steady_clock::now() >= deadline)
      return;
    set_lock(file, F_RDLCK, waiters_byte_);
    std::this_thread::sleep_for(pause);
  }
  file_ = std::move(file);
}

bool Lock::has_waiters() const noexcept {
  struct flock range = lock_range(F_WRLCK, waiters_byte_, 1);
  return file_ && fcntl(file_.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

Lock::~Lock() {
  // Closing is not enough if a child was forked meanwhile.
  if (file_)
    set_lock(file_, F_UNLCK, 0, 0);
}

Folder::Folder(const fs::path &root) : path_(root / ("entries-" + std::to_string(geteuid()))) {
  const auto open_folder = [&] { return open(path_.c_str(), O_DIRECTORY | open_flags); };
  folder_ = Descriptor(open_folder());
  if (!folder_ && errno == ENOENT) {
    make_private_folders(root);
    if (mkdir(path_.c_str(), 0700) != 0 && errno != EEXIST)
      fail("make");
    folder_ = Descriptor(open_folder());
  }
  struct stat status;
  if (!folder_ || fstat(folder_.get(), &status) != 0)
    fail("open");
  if (!is_private(status))
    throw std::system_error(EPERM, std::generic_category(),
                            "others own or can write '" + path_.string() + "', so it is not used");
}

void Folder::fail(const char *action) const {
  const int error = errno;
  throw std::system_error(error, std::generic_category(),
                          std::string("cannot ") + action + " '" + path_.string() + "'");
}

std::optional<std::vector<unsigned char>> Folder::read(const Digest &key) const {
  const Descriptor file(openat(folder_.get(), entry_name(key).c_str(), O_RDONLY | open_flags));
  struct stat status;
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || !is_private(status))
    return std::nullopt;
  auto payload = read_entry(file, status.st_size, key);
  if (payload)
    mark_used(file);
  return payload;
}

void Folder::write(const Digest &key, std::span<const unsigned char> bytes,
                   std::uint64_t limit) const {
  const std::uint64_t size = in_whole_blocks(entry_size(bytes.size()));
  const std::string name = entry_name(key);
  const Lock writing = take_lock(writer_lock, writer_patience);

  // Writing past the process's own limit would end it with a signal.
  rlimit allowed;
  const bool fits =
      size <= limit && getrlimit(RLIMIT_FSIZE, &allowed) == 0 && size <= allowed.rlim_cur;
  if (!fits) {
    shrink_to(limit, writing, "");
    errno = EFBIG;
    fail("add an entry to");
  }
  shrink_to(limit - size, writing, name);

  // There is no fsync: the checksum catches what a power cut leaves.
  const std::string temporary = to_hex(key) + ".tmp" + std::to_string(std::random_device()());
  const Descriptor file(
      openat(folder_.get(), temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | open_flags, 0600));
  if (!file)
    fail("add an entry to");
  if (write_entry(file, key, bytes)) {
    mark_used(file);
    if (renameat(folder_.get(), temporary.c_str(), folder_.get(), name.c_str()) == 0)
      return;
  }
  const int error = errno;
  unlinkat(folder_.get(), temporary.c_str(), 0);
  errno = error;
  fail("add an entry to");
}

void Folder::unlink(const std::string &name) const {
  if (unlinkat(folder_.get(), name.c_str(), 0) != 0 && errno != ENOENT)
    fail("remove an entry from");
}

void Folder::remove(const Digest &key) const { unlink(entry_name(key)); }

void Folder::clear() const { shrink_to(0, take_lock(writer_lock, writer_patience), ""); }

Usage Folder::usage() const {
  Usage usage;
  for (const File &file : own_files()) {
    usage.entries += !file.temporary;
    usage.bytes += file.bytes;
  }
  return usage;
}

Lock Folder::lock(const Digest &key, std::chrono::milliseconds patience) const {
  // One file serves all keys, so there are no lock files to clean up.
  std::uint64_t number;
  std::memcpy(&number, key.data(), sizeof number);
  constexpr std::uint64_t locks = std::numeric_limits<std::int32_t>::max() / 2 - 1;
  return take_lock(writer_lock + 1 + static_cast<off_t>(number % locks), patience);
}

Lock Folder::take_lock(off_t number, std::chrono::milliseconds patience) const {
  return {Descriptor(openat(folder_.get(), "lock", O_RDWR | O_CREAT | open_flags, 0600)), number,
          patience};
}

std::vector<Folder::File> Folder::own_files() const {
  Descriptor again(openat(folder_.get(), ".", O_DIRECTORY | open_flags));
  const auto close_listing = [](DIR *listing) { closedir(listing); };
  const std::unique_ptr<DIR, decltype(close_listing)> listing(again ? fdopendir(again.get())
                                                                    : nullptr);
  if (!listing)
    fail("list");
  again.detach();

  std::vector<File> files;
  while (const dirent *item = readdir(listing.get())) {
    const bool temporary = is_named(item->d_name, ".tmp");
    struct stat status;
    if ((temporary || is_named(item->d_name, ".kb")) &&
        fstatat(folder_.get(), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        S_ISREG(status.st_mode))
      files.push_back({item->d_name, temporary, in_whole_blocks(status.st_size),
                       status.st_mtim.tv_sec * 1s + status.st_mtim.tv_nsec * 1ns});
  }
  return files;
}

/// `ignored` is an entry that is about to be replaced.
void Folder::shrink_to(std::uint64_t bytes, const Lock &writing, const std::string &ignored) const {
  std::vector<File> files = own_files();
  std::ranges::sort(files, std::greater(), &File::used);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  std::uint64_t total = 0;
  for (const File &file : files) {
    if (file.temporary) {
      // Writers hold the lock, so with it in hand a temporary file's writer is known to be dead.
      if (writing.held() || now - file.used > temporary_lifetime)
        unlink(file.name);
    } else if (file.name != ignored) {
      total += file.bytes;
      if (total > bytes || file.bytes == 0)
        unlink(file.name);
    }
  }
}

} // namespace kernelbind::cache
