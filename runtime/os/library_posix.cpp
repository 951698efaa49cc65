#include "os/library.hpp"

#include <dlfcn.h>

namespace kernelbind::os {

const char *const library_extension = ".so";

void *load_function(const std::filesystem::path &library, const char *name) {
  void *loaded = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (void *function = loaded ? dlsym(loaded, name) : nullptr)
    return function;
  throw std::runtime_error(dlerror());
}

std::filesystem::path library_holding(const void *address) {
  Dl_info found{};
  return dladdr(address, &found) && found.dli_fname ? found.dli_fname : "";
}

} // namespace kernelbind::os
