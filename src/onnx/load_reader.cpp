#include "onnx/model.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace kernelbind::onnx {
namespace {

const Reader &load_reader() {
  namespace fs = std::filesystem;
  const fs::path program = fs::read_symlink("/proc/self/exe").parent_path();
  for (const char *libraries : {KERNELBIND_LIBRARIES_FROM_PROGRAM, "../lib"}) {
    const fs::path path = program / libraries / "kernelbind/onnx-reader.so";
    if (!fs::exists(path))
      continue;
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    const void *found = library ? dlsym(library, "kernelbind_onnx_reader") : nullptr;
    if (!found)
      throw std::runtime_error(fmt::format("cannot load the reader of ONNX files: {}", dlerror()));
    const Reader &loaded = *static_cast<const Reader *>(found);
    if (loaded.version != std::string_view(KERNELBIND_VERSION))
      throw std::runtime_error(fmt::format("{} is of kernelbind {}: install kernelbind again",
                                           path.string(), loaded.version));
    return loaded;
  }
  throw std::runtime_error(fmt::format("onnx-reader.so is missing from {}/{}/kernelbind: install "
                                       "kernelbind again",
                                       program.string(), KERNELBIND_LIBRARIES_FROM_PROGRAM));
}

} // namespace

const Reader &reader() {
  static const Reader &loaded = load_reader();
  return loaded;
}

} // namespace kernelbind::onnx
