#include "os/library.hpp"

#include "os/common_windows.hpp"
#include "os/file.hpp"

namespace kernelbind::os {

const char *const library_extension = ".dll";
const char *const opencl_loader = "OpenCL.dll";

void *load_library(const std::filesystem::path &library) {
  // A bare name is sought beside the program and in the system, but never in the working folder.
  const bool is_bare = !library.has_parent_path();
  const std::wstring name = is_bare ? library.native() : windows::long_path(library);
  if (void *loaded = LoadLibraryExW(name.c_str(), nullptr,
                                    LOAD_LIBRARY_SEARCH_DEFAULT_DIRS |
                                        (is_bare ? 0 : LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR)))
    return loaded;
  windows::fail();
  throw std::runtime_error(library.string() + ": " + last_error().message());
}

void *find_function(void *library, const char *name) {
  return reinterpret_cast<void *>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void *find_linked_function(const char *name) {
  if (void *own = windows::loaded_function<void>(nullptr, name))
    return own;
  // Pinned, as whoever loaded it may free it.
  HMODULE loader = nullptr;
  return GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, opencl_loader, &loader)
             ? find_function(loader, name)
             : nullptr;
}

bool opencl_loader_lacks(const char *function) { return !find_linked_function(function); }

void *load_function(const std::filesystem::path &library, const char *name) {
  if (void *function = find_function(load_library(library), name))
    return function;
  throw std::runtime_error(library.string() + " does not export " + name);
}

std::filesystem::path library_holding(const void *address) {
  HMODULE library = nullptr;
  if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                              GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                          static_cast<LPCWSTR>(address), &library))
    return {};
  return windows::text_from(
      [&](wchar_t *buffer, DWORD size) { return GetModuleFileNameW(library, buffer, size); });
}

} // namespace kernelbind::os
