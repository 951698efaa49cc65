// In place of onnx.cpp, in a build without ONNX.
#include "tool/commands.hpp"

namespace kernelbind::tool {
namespace {

[[noreturn]] void refuse_models() {
  throw std::runtime_error("this kernelbind was built without ONNX. Install libonnx-dev and "
                           "libprotobuf-dev, and build it with KERNELBIND_WITH_ONNX on");
}

} // namespace

void add_networks(const Options &, const std::vector<std::string> &, std::vector<ir::Module> &) {
  refuse_models();
}

int run_onnx(const Options &) { refuse_models(); }

} // namespace kernelbind::tool
