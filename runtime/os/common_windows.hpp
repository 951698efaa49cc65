// What the files for Windows share.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <filesystem>
#include <string>

namespace kernelbind::os::windows {

/// Text that is not valid gets replacement characters.
std::wstring to_wide(std::string_view utf8);
std::string to_utf8(std::wstring_view wide);

/// The text that `call(buffer, size)` gives. If the buffer is too small, it returns `size` or more.
std::wstring text_from(auto call) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size()))
    if (const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
        length < text.size())
      return text.substr(0, length);
}

/// The absolute path with the prefix \\?\, which lifts the limit of 260 characters.
std::wstring long_path(const std::filesystem::path &path);

/// Makes `code` this thread's last_error(), and returns false.
bool fail(DWORD code = GetLastError());

/// Null if the library is not loaded, or has no such function.
template <class Function>
Function *loaded_function(const wchar_t *library, const char *name) {
  const HMODULE module = GetModuleHandleW(library);
  return module
             ? reinterpret_cast<Function *>(reinterpret_cast<void *>(GetProcAddress(module, name)))
             : nullptr;
}

/// Of the user that the process acts as.
PSID user_sid();
/// Close a new file or folder to all but that user, the administrators and the system.
SECURITY_ATTRIBUTES *private_attributes();

struct Ownership {
  bool is_own = false;
  bool others_can_write = true;
};
/// Administrators and the system are not others, just as root is not.
Ownership ownership_of(HANDLE file);

} // namespace kernelbind::os::windows
