#include "os/common_windows.hpp"

#include "os/file.hpp"

namespace kernelbind::os {
namespace {

/// GetLastError() would be lost to whatever the caller does next, such as freeing a string.
thread_local DWORD last_failure = ERROR_SUCCESS;

/// Threads and drivers hold pointers to this library's functions, so it stays loaded once it is.
[[gnu::constructor]] void stay_loaded() {
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(&stay_loaded), &self);
}

} // namespace

std::error_code last_error() {
  // The generic texts are in English, where those of Windows are in the user's code page.
  const std::error_code code(static_cast<int>(last_failure), std::system_category());
  const std::error_condition generic = code.default_error_condition();
  return {generic.value(), generic.category()};
}

std::filesystem::path to_path(std::string_view text) { return windows::to_wide(text); }

bool windows::fail(DWORD code) {
  last_failure = code;
  return false;
}

std::wstring windows::to_wide(std::string_view utf8) {
  std::wstring wide(utf8.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), static_cast<int>(utf8.size()),
                                  wide.data(), static_cast<int>(wide.size())));
  return wide;
}

std::string windows::to_utf8(std::wstring_view wide) {
  std::string utf8(3 * wide.size(), '\0');
  utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                  utf8.data(), static_cast<int>(utf8.size()), nullptr, nullptr));
  return utf8;
}

std::wstring windows::long_path(const std::filesystem::path &path) {
  // The prefix turns off the reading of "..", "/" and names such as NUL, so that is done first.
  std::wstring full = text_from([&](wchar_t *buffer, DWORD size) {
    return GetFullPathNameW(path.c_str(), size, buffer, nullptr);
  });
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)"))
    return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

} // namespace kernelbind::os
