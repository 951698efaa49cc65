// An entry's file holds, with little-endian numbers:
//
//    0  magic, 8 bytes             24  the key, 32 bytes
//    8  version, 8 bytes           56  the digest of the payload, 32 bytes
//   16  size of the payload        88  the payload
#include "core/cache/folder.hpp"

#include "os/process.hpp"
#include "support/bytes.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <thread>

namespace kernelbind::cache {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Part of a file's name too, so that releases with different formats can share a folder.
constexpr std::uint32_t entry_version = 1;
constexpr std::size_t header_size = 88;
constexpr std::uint64_t writer_lock = 0;
constexpr auto writer_timeout = 5s;
constexpr auto temporary_lifetime = 1h;

bool is_private(const os::FileStatus &status) { return status.is_own && !status.others_can_write; }

/// The header up to the payload's digest.
std::string header_start(const Digest &key, std::uint64_t payload_size) {
  return "kbcache\n" + bytes_of(entry_version, 8) + bytes_of(payload_size, 8) +
         std::string(key.begin(), key.end());
}

std::string checksum_of(std::span<const unsigned char> payload) {
  const Digest digest = Hasher().add(payload.data(), payload.size()).digest();
  return {digest.begin(), digest.end()};
}

/// Small files take more of a disk than their length.
std::uint64_t in_whole_blocks(std::uint64_t bytes) {
  constexpr std::uint64_t block = 4096;
  return (bytes + block - 1) / block * block;
}

std::string entry_name(const Digest &key) { return concat(to_hex(key), ".kb", entry_version); }

/// Whether `name` is a digest, then `extension`, then a number.
bool is_named(std::string_view name, std::string_view extension) {
  constexpr std::size_t digits = 2 * Digest{}.size();
  const std::size_t number = digits + extension.size();
  return name.size() > number && name.find_first_not_of("0123456789abcdef") == digits &&
         name.substr(digits).starts_with(extension) &&
         name.find_first_not_of("0123456789", number) == name.npos;
}

} // namespace

Lock::Lock(os::File file, std::uint64_t number, std::chrono::milliseconds timeout) noexcept
    : waiters_byte_(2 * number + 1) {
  // Polling, because a blocking wait cannot be bounded, and the holder may have been stopped.
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (auto pause = 1ms;; pause = std::min(2 * pause, 20ms)) {
    const os::Locking outcome = file.lock_byte(2 * number, /*shared=*/false);
    if (outcome == os::Locking::acquired)
      break;
    if (outcome != os::Locking::busy || std::chrono::steady_clock::now() >= deadline)
      return;
    file.lock_byte(waiters_byte_, /*shared=*/true);
    std::this_thread::sleep_for(pause);
  }
  file_ = std::move(file);
}

bool Lock::has_waiters() const noexcept {
  return file_ && file_.is_byte_locked_by_others(waiters_byte_);
}

Lock::~Lock() {
  // Closing is not enough if a child was forked meanwhile.
  if (file_)
    file_.unlock_bytes();
}

Folder::Folder(const fs::path &root)
    : path_(root / concat("entries-", os::user_id())), folder_(path_) {
  if (!folder_ && os::last_error() == std::errc::no_such_file_or_directory) {
    if (!os::make_private_folders(path_))
      fail("make");
    folder_ = os::Folder(path_);
  }
  const auto status = folder_.status();
  if (!status)
    fail("open");
  if (!is_private(*status))
    throw std::system_error(std::make_error_code(std::errc::operation_not_permitted),
                            "others own or can write '" + path_.string() + "', so it is not used");
}

void Folder::fail(const char *action, std::error_code error) const {
  throw std::system_error(error, concat("cannot ", action, " '", path_.string(), '\''));
}

std::optional<std::vector<unsigned char>> Folder::read(const Digest &key) const {
  const os::File file = folder_.open(entry_name(key), os::Open::read);
  const auto status = file.status();
  std::string header(header_size, '\0');
  if (!status || !status->is_regular || !is_private(*status) ||
      !file.read_at(0, header.data(), header_size) ||
      !header.starts_with(header_start(key, status->size - header_size)))
    return std::nullopt;
  std::vector<unsigned char> payload(status->size - header_size);
  if (!file.read_at(header_size, payload.data(), payload.size()) ||
      !header.ends_with(checksum_of(payload)))
    return std::nullopt;
  file.touch(); // Entries are dropped in the order of this time.
  return payload;
}

void Folder::write(const Digest &key, std::span<const unsigned char> bytes,
                   std::uint64_t limit) const {
  const std::uint64_t size = in_whole_blocks(header_size + bytes.size());
  const std::string name = entry_name(key);
  const Lock writing = take_lock(writer_lock, writer_timeout);

  if (size > std::min(limit, os::max_file_size())) {
    shrink_to(limit, writing, "");
    fail("add an entry to", std::make_error_code(std::errc::file_too_large));
  }
  shrink_to(limit - size, writing, name);

  // There is no fsync: the checksum catches what a power cut leaves.
  const std::string temporary = to_hex(key) + ".tmp" + std::to_string(std::random_device()());
  const std::string header = header_start(key, bytes.size()) + checksum_of(bytes);
  const os::File file = folder_.open(temporary, os::Open::create);
  if (!file)
    fail("add an entry to");
  if (file.write_at(0, header.data(), header_size) &&
      file.write_at(header_size, bytes.data(), bytes.size())) {
    file.touch();
    if (folder_.rename(temporary, name))
      return;
  }
  const std::error_code error = os::last_error();
  folder_.remove(temporary);
  fail("add an entry to", error);
}

void Folder::unlink(const std::string &name) const {
  if (!folder_.remove(name))
    fail("remove an entry from");
}

void Folder::remove(const Digest &key) const { unlink(entry_name(key)); }

void Folder::clear() const { shrink_to(0, take_lock(writer_lock, writer_timeout), ""); }

Usage Folder::usage() const {
  Usage usage;
  for (const File &file : own_files()) {
    usage.entries += !file.temporary;
    usage.bytes += file.bytes;
  }
  return usage;
}

Lock Folder::lock(const Digest &key, std::chrono::milliseconds timeout) const {
  // One file serves all keys, so there are no lock files to clean up.
  std::uint64_t number;
  std::memcpy(&number, key.data(), sizeof number);
  constexpr std::uint64_t locks = std::numeric_limits<std::int32_t>::max() / 2 - 1;
  return take_lock(writer_lock + 1 + number % locks, timeout);
}

Lock Folder::take_lock(std::uint64_t number, std::chrono::milliseconds timeout) const {
  return {folder_.open("lock", os::Open::update), number, timeout};
}

std::vector<Folder::File> Folder::own_files() const {
  std::vector<File> files;
  std::error_code error;
  // Only names come by way of the path. Each is then looked up in the checked folder.
  for (const std::string &name : os::names_in(path_, error)) {
    const bool temporary = is_named(name, ".tmp");
    if (temporary || is_named(name, ".kb"))
      if (const auto status = folder_.status_of(name); status && status->is_regular)
        files.push_back({name, temporary, in_whole_blocks(status->size), status->modified});
  }
  if (error)
    fail("list", error);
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
