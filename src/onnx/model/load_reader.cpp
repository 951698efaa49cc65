#include "onnx/model/model.hpp"
#include "os/library.hpp"
#include "support/files.hpp"

namespace kernelbind::onnx {
namespace {

const Reader &load_reader() {
  const std::string path =
      support::installed_path(KERNELBIND_LIBRARIES_FROM_PROGRAM, "../lib", "onnx-reader.so",
                              "install the package kernelbind-onnx");
  const Reader *loaded = nullptr;
  try {
    loaded = static_cast<const Reader *>(os::load_function(path, "kernelbind_onnx_reader"));
  } catch (const std::runtime_error &error) {
    throw std::runtime_error(fmt::format("cannot load the reader of ONNX files: {}", error.what()));
  }
  if (loaded->version != std::string_view(KERNELBIND_VERSION))
    throw std::runtime_error(
        fmt::format("{} is of kernelbind {}: install kernelbind again", path, loaded->version));
  return *loaded;
}

} // namespace

const Reader &reader() {
  static const Reader &loaded = load_reader();
  return loaded;
}

} // namespace kernelbind::onnx
