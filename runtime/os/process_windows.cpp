#include "os/process.hpp"

#include "os/common_windows.hpp"

#include <algorithm>
#include <mutex>
#include <set>

namespace kernelbind::os {
namespace {

/// A copy that is valid for good. Equal texts share one.
const char *kept_for_good(std::string text) {
  struct Texts : std::set<std::string> {
    std::mutex mutex;
  };
  static auto *const texts = new Texts;
  const std::lock_guard lock(texts->mutex);
  return texts->insert(std::move(text)).first->c_str();
}

} // namespace

std::uint64_t process_id() { return GetCurrentProcessId(); }

std::uint64_t user_id() {
  const PSID user = windows::user_sid();
  return *GetSidSubAuthority(user, *GetSidSubAuthorityCount(user) - 1);
}

const char *program_name() {
  return kept_for_good(windows::to_utf8(executable_path().filename().native()));
}

std::filesystem::path executable_path() {
  return windows::text_from(
      [](wchar_t *buffer, DWORD size) { return GetModuleFileNameW(nullptr, buffer, size); });
}

std::uint64_t max_file_size() { return UINT64_MAX; }

bool is_privileged() { return false; }

// Not getenv(), which uses the code page, and misses what is set through another C library.
const char *variable(const char *name) {
  const std::wstring wide = windows::to_wide(name);
  if (GetEnvironmentVariableW(wide.c_str(), nullptr, 0) == 0)
    return nullptr;
  return kept_for_good(windows::to_utf8(windows::text_from([&](wchar_t *buffer, DWORD size) {
    return GetEnvironmentVariableW(wide.c_str(), buffer, size);
  })));
}

const char *trusted_variable(const char *name) { return variable(name); }

std::vector<std::string> trusted_folders(const char *name) {
  std::vector<std::string> folders(1);
  bool is_quoted = false; // as a folder with a semicolon in its name is
  for (const char *next = variable(name); next && *next; ++next) {
    if (*next == '"')
      is_quoted = !is_quoted;
    else if (*next == ';' && !is_quoted)
      folders.emplace_back();
    else
      folders.back() += *next;
  }
  std::erase(folders, "");
  return folders;
}

std::filesystem::path cache_home() {
  const char *folder = variable("LOCALAPPDATA");
  return windows::to_wide(folder ? folder : "");
}

struct ProcessLock::Held {
  HANDLE mutex;
};

ProcessLock::ProcessLock() : held_(std::make_unique<Held>()) {
  const std::wstring name = LR"(Local\kernelbind-)" + std::to_wstring(process_id());
  held_->mutex = CreateMutexW(nullptr, FALSE, name.c_str());
  if (held_->mutex)
    WaitForSingleObject(held_->mutex, INFINITE);
}

ProcessLock::~ProcessLock() {
  if (held_->mutex) {
    ReleaseMutex(held_->mutex);
    CloseHandle(held_->mutex);
  }
}

void on_fork_in_child(void (*)()) {}

} // namespace kernelbind::os
