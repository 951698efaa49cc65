// In place of networks.cpp, in a build without ONNX.
#include "driver/networks.hpp"

namespace kernelbind::driver {
namespace {

[[noreturn]] void refuse_models() {
  throw std::runtime_error("this kernelbind was built without ONNX. Install libonnx-dev and "
                           "libprotobuf-dev, and build it with KERNELBIND_WITH_ONNX on");
}

} // namespace

std::vector<ir::Module> import_networks(const std::vector<std::string> &, const onnx::Settings &,
                                        const std::vector<std::string> &) {
  refuse_models();
}

bool check_model(const std::string &, const onnx::Settings &, const std::vector<std::string> &,
                 const ModelCheck &) {
  refuse_models();
}

} // namespace kernelbind::driver
