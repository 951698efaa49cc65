#include "support/process.hpp"
#include "support/system.hpp"

#include <windows.h>

namespace kernelbind::test {
namespace {

namespace fs = std::filesystem;

fs::path plugin_path(const std::string &name) {
  return programs().parent_path() / "lib" / ("lib" + name + ".dll");
}

/// No word may hold a quote or end in a backslash.
HANDLE start(const std::vector<std::string> &command, const fs::path &folder, STARTUPINFOW how) {
  std::wstring line;
  for (const std::string &word : command)
    line += L'"' + from_utf8(word).native() + L"\" ";
  how.cb = sizeof how;
  PROCESS_INFORMATION started{};
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, folder.c_str(),
                      &how, &started))
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), command[0]);
  CloseHandle(started.hThread);
  return started.hProcess;
}

int finish(HANDLE process) {
  DWORD status = 1;
  WaitForSingleObject(process, INFINITE);
  GetExitCodeProcess(process, &status);
  CloseHandle(process);
  return static_cast<int>(status);
}

HANDLE inheritable_file(const fs::path &path) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  return CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_NEW, 0,
                     nullptr);
}

std::string read_lines(const fs::path &path) {
  std::string text = read_file(path);
  std::erase(text, '\r');
  return text;
}

} // namespace

bool is_wine() {
  return find_in_plugin(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
}

void set_variable(const char *name, const char *value) {
  // The C library has a copy, where an empty value removes the variable.
  _wputenv_s(fs::path(name).c_str(), from_utf8(value ? value : "").c_str());
  SetEnvironmentVariableW(fs::path(name).c_str(), value ? from_utf8(value).c_str() : nullptr);
}

fs::path programs() {
  wchar_t path[MAX_PATH];
  GetModuleFileNameW(nullptr, path, MAX_PATH);
  return fs::path(path).parent_path();
}

Child::Child(std::vector<std::string> command)
    : process_(reinterpret_cast<std::intptr_t>(start(command, fs::current_path(), {}))) {}

int Child::wait() const { return finish(reinterpret_cast<HANDLE>(process_)); }

void Child::kill() const { TerminateProcess(reinterpret_cast<HANDLE>(process_), killed); }

Outcome run(std::vector<std::string> command, const fs::path &folder) {
  const ScratchFolder streams;
  STARTUPINFOW how{};
  how.dwFlags = STARTF_USESTDHANDLES;
  how.hStdOutput = inheritable_file(streams / "out");
  how.hStdError = inheritable_file(streams / "err");
  const int status = finish(start(command, fs::absolute(folder), how));
  CloseHandle(how.hStdOutput);
  CloseHandle(how.hStdError);
  return {status, read_lines(streams / "out"), read_lines(streams / "err")};
}

void *load_plugin(const std::string &name) { return LoadLibraryW(plugin_path(name).c_str()); }

void *find_in_plugin(void *plugin, const char *function) {
  return reinterpret_cast<void *>(GetProcAddress(static_cast<HMODULE>(plugin), function));
}

void unload_plugin(void *plugin) { FreeLibrary(static_cast<HMODULE>(plugin)); }

bool is_plugin_loaded(const std::string &name) {
  return GetModuleHandleW(plugin_path(name).c_str()) != nullptr;
}

} // namespace kernelbind::test
