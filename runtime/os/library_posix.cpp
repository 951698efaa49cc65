#include "os/library.hpp"

#include <dlfcn.h>

namespace kernelbind::os {

const char *const library_extension = ".so";
const char *const opencl_loader = "libOpenCL.so.1";

void *load_library(const std::filesystem::path &library) {
  if (void *loaded = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL))
    return loaded;
  throw std::runtime_error(dlerror());
}

void *find_function(void *library, const char *name) { return dlsym(library, name); }

void *find_linked_function(const char *name) { return dlsym(RTLD_DEFAULT, name); }

bool opencl_loader_lacks(const char *) { return false; }

void *load_function(const std::filesystem::path &library, const char *name) {
  if (void *function = find_function(load_library(library), name))
    return function;
  throw std::runtime_error(dlerror());
}

std::filesystem::path library_holding(const void *address) {
  Dl_info found{};
  return dladdr(address, &found) && found.dli_fname ? found.dli_fname : "";
}

} // namespace kernelbind::os
