#include "builtins/onednn/operation.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <string>

namespace kernelbind::onednn {
namespace {

/// The tuned kernels for CPUs come first, unless oneDNN has been measured to be faster.
enum class Use { by_default, without_tuned, on_request };

struct Served {
  std::string_view entry;
  std::unique_ptr<Operation> (*prepare)(const Call &call);
  Use use = Use::by_default;
  bool (*suits_processor)() = [] { return true; };
};

constexpr Served served[] = {
    {"kernelbind.dnn.attention.f32", prepare_attention, Use::without_tuned},
    {"kernelbind.dnn.matmul.strided.f32", prepare_matmul, Use::without_tuned},
    {"kernelbind.dnn.conv2d.pitched.nhwc.f32", prepare_convolution, Use::without_tuned},
    {"kernelbind.dnn.conv2d.fused.nchw.f32", prepare_convolution},
    {"kernelbind.dnn.conv2d.fused.nhwc.f32", prepare_convolution},
    {"kernelbind.dnn.conv2d.pitched.nhwc.i8", prepare_quantized, Use::on_request, has_exact_bytes},
    {"pocl.dnn.conv2d.nchw.f32", prepare_convolution},
    {"pocl.sgemm.local.f32", prepare_sgemm}};

cl_bool serves(const char *entry, cl_device_id device) {
  cl_device_type type = 0;
  cl_device_id parent = nullptr;
  clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
  clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, nullptr);
  // oneDNN takes all cores, which the user of a sub-device has asked not to have.
  return (type & CL_DEVICE_TYPE_CPU) && !parent &&
         std::ranges::any_of(served, [&](const Served &each) {
           return each.entry == entry && each.suits_processor();
         });
}

cl_bool is_on_request(const char *entry, cl_bool has_tuned) {
  const Use use = std::ranges::find(served, entry, &Served::entry)->use;
  return use == Use::on_request || (use == Use::without_tuned && has_tuned);
}

void *prepare(const kb_provider_call *call) {
  try {
    return std::ranges::find(served, call->entry, &Served::entry)->prepare(Call(*call)).release();
  } catch (const std::exception &) {
    return nullptr;
  }
}

const char *run(void *plan, const kb_provider_buffer *buffers) {
  try {
    static std::once_flag started;
    std::call_once(started, stop_spinning);
    static_cast<Operation *>(plan)->run(buffers);
    return nullptr;
  } catch (const std::exception &error) {
    thread_local std::string failure;
    return (failure = error.what()).c_str();
  }
}

void release_plan(void *plan) { delete static_cast<Operation *>(plan); }

} // namespace
} // namespace kernelbind::onednn

const kb_provider *kb_get_provider() {
  using namespace kernelbind::onednn;
  static const kb_provider provider{KB_PROVIDER_VERSION, "onednn",  serves, prepare,      run,
                                    release_plan,        std::free, {},     is_on_request};
  return &provider;
}
