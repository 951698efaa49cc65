#include "builtins/onednn/operation.hpp"

#include <oneapi/dnnl/dnnl.h>

#include <stdexcept>

namespace kernelbind::onednn {
namespace {

class Sgemm final : public Operation {
public:
  explicit Sgemm(const Call &call)
      : m_(call.integer("M")), n_(call.integer("N")), k_(call.integer("K")) {}

  void run(const kb_provider_buffer *buffers) override {
    const auto matrix = [&](int index) { return static_cast<float *>(buffers[index].data); };
    if (dnnl_sgemm('N', 'N', m_, n_, k_, 1, matrix(0), k_, matrix(1), n_, 0, matrix(2), n_) !=
        dnnl_success)
      throw std::runtime_error("dnnl_sgemm failed");
  }

private:
  dnnl_dim_t m_, n_, k_;
};

} // namespace

std::unique_ptr<Operation> prepare_sgemm(const Call &call) {
  return call.integer("K") == 0 ? nullptr : std::make_unique<Sgemm>(call);
}

} // namespace kernelbind::onednn
