#include "os/file.hpp"

#include "os/common_windows.hpp"

#include <io.h>

#include <algorithm>

namespace kernelbind::os {
namespace {

using windows::fail;
using windows::long_path;

/// Windows keeps readers out of a locked range, so the whole file's lock is far past any data.
constexpr std::uint64_t whole_file_byte = std::uint64_t{1} << 62;
constexpr std::size_t most_bytes_a_call = std::size_t{1} << 30;
/// As with POSIX, others may write, rename and remove a file that is open.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr DWORD status_access = FILE_READ_ATTRIBUTES | READ_CONTROL;

// NOLINTNEXTLINE(performance-no-int-to-ptr)
HANDLE native(std::intptr_t handle) { return reinterpret_cast<HANDLE>(handle); }

/// Returns -1 on failure.
std::intptr_t open_handle(const std::wstring &path, DWORD access, DWORD sharing, DWORD creation,
                          DWORD flags, SECURITY_ATTRIBUTES *attributes = nullptr) {
  const HANDLE handle =
      CreateFileW(path.c_str(), access, sharing, attributes, creation, flags, nullptr);
  if (handle == INVALID_HANDLE_VALUE)
    fail();
  return reinterpret_cast<std::intptr_t>(handle);
}

std::intptr_t open_as(const std::wstring &path, Open mode, DWORD flags,
                      SECURITY_ATTRIBUTES *attributes) {
  constexpr DWORD both = GENERIC_READ | GENERIC_WRITE, write = GENERIC_WRITE | FILE_READ_ATTRIBUTES;
  constexpr std::pair<DWORD, DWORD> ways[] = {
      {GENERIC_READ, OPEN_EXISTING}, {GENERIC_READ, OPEN_EXISTING}, {write, OPEN_ALWAYS},
      {write, CREATE_ALWAYS},        {both, OPEN_ALWAYS},           {write, CREATE_NEW},
      {both, OPEN_EXISTING}};
  const auto [access, creation] = ways[static_cast<int>(mode)];
  // A folder can be opened for reading, and its status then says what it is.
  return open_handle(path, access, share_all, creation,
                     access == GENERIC_READ ? flags | FILE_FLAG_BACKUP_SEMANTICS : flags,
                     attributes);
}

/// Of a handle that was opened without following links.
bool is_link(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION facts{};
  return GetFileInformationByHandle(file, &facts) &&
         facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

std::optional<FileStatus> status_of_handle(HANDLE file) {
  if (GetFileType(file) != FILE_TYPE_DISK)
    return FileStatus{
        .is_regular = false, .is_own = false, .others_can_write = true, .size = 0, .modified = {}};
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!GetFileInformationByHandle(file, &facts)) {
    fail();
    return std::nullopt;
  }
  const auto join = [](std::uint64_t high, DWORD low) { return high << 32 | low; };
  // Windows counts from 1601.
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
  const Ticks modified(
      join(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime));
  const auto [is_own, others_can_write] = windows::ownership_of(file);
  return FileStatus{!(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY), is_own, others_can_write,
                    join(facts.nFileSizeHigh, facts.nFileSizeLow),
                    std::max(modified - std::chrono::seconds(11'644'473'600), Ticks())};
}

std::optional<FileStatus> status_at(const std::wstring &path, bool follows_links) {
  const std::intptr_t file =
      open_handle(path, status_access, share_all, OPEN_EXISTING,
                  FILE_FLAG_BACKUP_SEMANTICS | (follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT));
  if (file == -1)
    return std::nullopt;
  const std::unique_ptr<void, decltype(&CloseHandle)> closer(native(file), CloseHandle);
  auto status = status_of_handle(native(file));
  if (status && !follows_links && is_link(native(file)))
    status->is_regular = false;
  return status;
}

OVERLAPPED at_offset(std::uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

DWORD one_call(std::size_t size) { return static_cast<DWORD>(std::min(size, most_bytes_a_call)); }

/// `call` is ReadFile or WriteFile. Without an offset it goes on from the file's position.
bool move_all(auto call, HANDLE file, std::optional<std::uint64_t> offset, auto *bytes,
              std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    OVERLAPPED place = at_offset(offset.value_or(0) + done);
    DWORD moved = 0;
    if (!call(file, bytes + done, one_call(size - done), &moved, offset ? &place : nullptr))
      return fail();
    if (moved == 0)
      return fail(ERROR_HANDLE_EOF);
    done += moved;
  }
  return true;
}

std::ptrdiff_t minus_errc() {
  fail();
  const std::error_code error = last_error();
  return error.category() == std::generic_category() ? -error.value() : -EIO;
}

Locking lock_one(HANDLE file, std::uint64_t offset, DWORD flags) {
  if (OVERLAPPED place = at_offset(offset); LockFileEx(file, flags, 0, 1, 0, &place))
    return Locking::acquired;
  const DWORD code = GetLastError();
  fail(code);
  return code == ERROR_LOCK_VIOLATION ? Locking::busy : Locking::unsupported;
}

void unlock_one(HANDLE file, std::uint64_t offset) {
  OVERLAPPED place = at_offset(offset);
  UnlockFileEx(file, 0, 1, 0, &place);
}

std::wstring path_in(const std::filesystem::path &folder, const std::string &name) {
  return folder.empty() ? L"" : folder.native() + L'\\' + windows::to_wide(name);
}

} // namespace

File::File(const std::filesystem::path &path, Open mode)
    : handle_(open_as(long_path(path), mode, 0, nullptr)) {}

File File::duplicate(int descriptor) {
  File file;
  const std::intptr_t original = _get_osfhandle(descriptor);
  const HANDLE process = GetCurrentProcess();
  if (HANDLE copy = nullptr;
      original >= 0 &&
      DuplicateHandle(process, native(original), process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
    file.handle_ = reinterpret_cast<std::intptr_t>(copy);
  else
    fail(ERROR_INVALID_HANDLE);
  return file;
}

File::~File() {
  unlock_bytes(); // Windows may take its time over those that are left to it.
  if (*this)
    CloseHandle(native(handle_));
}

std::optional<FileStatus> File::status() const {
  return *this ? status_of_handle(native(handle_)) : std::nullopt;
}

bool File::read_at(std::uint64_t offset, void *data, std::size_t size) const {
  return move_all(ReadFile, native(handle_), offset, static_cast<char *>(data), size);
}

bool File::write_at(std::uint64_t offset, const void *data, std::size_t size) const {
  return move_all(WriteFile, native(handle_), offset, static_cast<const char *>(data), size);
}

bool File::write(std::string_view bytes) const {
  return move_all(WriteFile, native(handle_), std::nullopt, bytes.data(), bytes.size());
}

std::ptrdiff_t File::read_some(void *data, std::size_t size) const {
  if (DWORD moved = 0; ReadFile(native(handle_), data, one_call(size), &moved, nullptr))
    return moved;
  return GetLastError() == ERROR_BROKEN_PIPE ? 0 : minus_errc(); // That is how a pipe ends.
}

std::ptrdiff_t File::write_some(const void *data, std::size_t size) const {
  if (DWORD moved = 0; WriteFile(native(handle_), data, one_call(size), &moved, nullptr))
    return moved;
  return GetLastError() == ERROR_NO_DATA ? -EPIPE : minus_errc();
}

bool File::resize(std::uint64_t size) const {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
  return SetFileInformationByHandle(native(handle_), FileEndOfFileInfo, &end, sizeof end) || fail();
}

void File::touch() const {
  FILETIME now;
  GetSystemTimePreciseAsFileTime(&now);
  // A handle for reading may not set the time.
  const HANDLE writable = ReOpenFile(native(handle_), FILE_WRITE_ATTRIBUTES, share_all, 0);
  if (writable == INVALID_HANDLE_VALUE)
    return;
  SetFileTime(writable, nullptr, &now, &now);
  CloseHandle(writable);
}

std::shared_ptr<const char> File::map(std::size_t size) const {
  const std::unique_ptr<void, decltype(&CloseHandle)> mapping(
      CreateFileMappingW(native(handle_), nullptr, PAGE_READONLY, 0, 0, nullptr), CloseHandle);
  const void *start = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size) : nullptr;
  if (!start) {
    fail();
    return nullptr;
  }
  return {static_cast<const char *>(start), UnmapViewOfFile};
}

Locking File::lock(bool wait) const {
  return lock_one(native(handle_), whole_file_byte,
                  LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY));
}

void File::unlock() const { unlock_one(native(handle_), whole_file_byte); }

Locking File::lock_byte(std::uint64_t offset, bool shared) const {
  if (shared && std::ranges::count(locked_bytes_, offset) != 0)
    return Locking::acquired;
  // A second lock would not replace the first.
  if (std::erase(locked_bytes_, offset) != 0)
    unlock_one(native(handle_), offset);
  const Locking outcome = lock_one(
      native(handle_), offset, LOCKFILE_FAIL_IMMEDIATELY | (shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK));
  if (outcome == Locking::acquired)
    locked_bytes_.push_back(offset);
  return outcome;
}

bool File::is_byte_locked_by_others(std::uint64_t offset) const {
  const bool was_held = std::ranges::count(locked_bytes_, offset) != 0;
  const Locking outcome = lock_byte(offset, /*shared=*/false);
  if (std::erase(locked_bytes_, offset) != 0)
    unlock_one(native(handle_), offset);
  if (was_held)
    lock_byte(offset, /*shared=*/true);
  return outcome == Locking::busy;
}

void File::unlock_bytes() const {
  for (const std::uint64_t offset : std::exchange(locked_bytes_, {}))
    unlock_one(native(handle_), offset);
}

Folder::Folder(const std::filesystem::path &path) {
  File folder;
  folder.handle_ = open_handle(long_path(path), FILE_LIST_DIRECTORY | status_access,
                               FILE_SHARE_READ | FILE_SHARE_WRITE, OPEN_EXISTING,
                               FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
  const auto status = folder.status();
  if (status && (status->is_regular || is_link(native(folder.handle_)))) {
    fail(ERROR_DIRECTORY);
  } else if (status) {
    // A folder that is open cannot be moved, nor can those above it, so its final path stays right.
    // Wine gives none that is long.
    const std::wstring final_path = windows::text_from([&](wchar_t *buffer, DWORD size) {
      return GetFinalPathNameByHandleW(native(folder.handle_), buffer, size, 0);
    });
    path_ = final_path.empty() ? long_path(path) : final_path;
    self_ = std::move(folder);
  }
}

File Folder::open(const std::string &name, Open mode) const {
  File file;
  file.handle_ = open_as(path_in(path_, name), mode, FILE_FLAG_OPEN_REPARSE_POINT,
                         windows::private_attributes());
  if (!file || !is_link(native(file.handle_)))
    return file;
  fail(ERROR_CANT_ACCESS_FILE);
  return {};
}

std::optional<FileStatus> Folder::status_of(const std::string &name) const {
  return status_at(path_in(path_, name), /*follows_links=*/false);
}

bool Folder::rename(const std::string &from, const std::string &to) const {
  const std::wstring source = path_in(path_, from), target = path_in(path_, to);
  // A file cannot be replaced while a reader or a virus scanner has it open, which is never long.
  for (DWORD pause = 1; !MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING);
       pause *= 2) {
    const DWORD code = GetLastError();
    if (pause > 256 || (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION))
      return fail(code);
    Sleep(pause);
  }
  return true;
}

bool Folder::remove(const std::string &name) const {
  const std::wstring path = path_in(path_, name);
  return DeleteFileW(path.c_str()) || GetLastError() == ERROR_FILE_NOT_FOUND || fail();
}

bool make_private_folders(const std::filesystem::path &path) {
  const std::wstring name = long_path(path);
  const auto make = [&] {
    return CreateDirectoryW(name.c_str(), windows::private_attributes()) ||
           GetLastError() == ERROR_ALREADY_EXISTS || fail();
  };
  return make() || (last_error() == std::errc::no_such_file_or_directory &&
                    path.has_relative_path() && make_private_folders(path.parent_path()) && make());
}

std::optional<FileStatus> status_of(const std::filesystem::path &path) {
  return status_at(long_path(path), /*follows_links=*/false);
}

std::filesystem::file_type type_of(const std::filesystem::path &path, std::error_code &error) {
  using enum std::filesystem::file_type;
  const auto status = status_at(long_path(path), /*follows_links=*/true);
  error = status ? std::error_code() : last_error();
  if (!status)
    return error == std::errc::no_such_file_or_directory ? not_found : none;
  return status->is_regular ? regular : directory;
}

std::vector<std::string> names_in(const std::filesystem::path &folder, std::error_code &error) {
  std::vector<std::string> names;
  WIN32_FIND_DATAW item;
  const std::wstring pattern = long_path(folder / "*");
  const HANDLE search = FindFirstFileW(pattern.c_str(), &item);
  if (search == INVALID_HANDLE_VALUE) {
    fail();
    error = last_error();
    return names;
  }
  const std::unique_ptr<void, decltype(&FindClose)> closer(search, FindClose);
  do
    if (const std::wstring_view name = item.cFileName; name != L"." && name != L"..")
      names.push_back(windows::to_utf8(name));
  while (FindNextFileW(search, &item));
  error.clear();
  return names;
}

} // namespace kernelbind::os
