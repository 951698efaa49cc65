// The entry points, and what the layer says of the platform and its devices.
#include "layer.hpp"

#include <atomic>

namespace kernelbind::test::board {
namespace {

bool is_busy(cl_device_id device) {
  static std::atomic<int> contended_tries = 0;
  if (!is_xrt && is_set("BOARD_CONTENDED"))
    return ++contended_tries <= 8;
  contended_tries = 0;
  if (is_xrt || !is_set("BOARD_BUSY"))
    return false;
  cl_platform_id platform = nullptr;
  cl_device_id first = nullptr;
  driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
  return device == first;
}

const char *device_name() {
  if (is_xrt)
    return "xilinx_u200_gen3x16_xdma_base_2";
  return is_set("BOARD_SIMULATOR") ? "SimulatorDevice : Multi-process Simulator (aclmsim0)"
                                   : "a10gx : Arria 10 Reference Platform (acla10_ref0)";
}

/// Returns the new count, or -1 for a context that is not followed.
int count_context(cl_context context, int change) {
  const std::lock_guard lock(state.mutex);
  const auto found = state.contexts.find(context);
  return found == state.contexts.end() ? -1 : found->second += change;
}

bool needs_open_device(cl_device_info name) {
  constexpr cl_device_info names[] = {CL_DEVICE_NAME,
                                      CL_DEVICE_VENDOR,
                                      CL_DEVICE_ENDIAN_LITTLE,
                                      CL_DEVICE_GLOBAL_MEM_SIZE,
                                      CL_DEVICE_LOCAL_MEM_SIZE,
                                      CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                                      CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                                      CL_DEVICE_SVM_CAPABILITIES};
  return std::ranges::count(names, name) != 0;
}

} // namespace

void install_devices() {
  layer.clGetPlatformInfo = [](cl_platform_id platform, cl_platform_info name, auto... rest) {
    if (name == CL_PLATFORM_NAME)
      return answer_text(is_xrt ? "Xilinx" : "Intel(R) FPGA SDK for OpenCL(TM)", rest...);
    if (name == loads_query)
      return answer_value(state.loads, rest...);
    if (name == is_loaded_query) {
      const std::lock_guard lock(state.mutex);
      return answer_value(cl_uint{has_bitstream()}, rest...);
    }
    if (name == CL_PLATFORM_VERSION)
      return answer_text("OpenCL 1.0", rest...);
    return driver.clGetPlatformInfo(platform, name, rest...);
  };
  layer.clGetDeviceInfo = [](cl_device_id device, cl_device_info name, auto... rest) {
    if (needs_open_device(name) && is_busy(device))
      return CL_DEVICE_NOT_AVAILABLE;
    switch (name) {
    case CL_DEVICE_NAME:
      return answer_text(device_name(), rest...);
    case CL_DEVICE_COMPILER_AVAILABLE:
      return answer_value<cl_bool>(!is_set("BOARD_BITSTREAMS"), rest...);
    case CL_DEVICE_BUILT_IN_KERNELS:
      return answer_text(is_set("BOARD_BUILT_IN") ? "pocl.add.i32" : "", rest...);
    case CL_DEVICE_TYPE:
      return answer_value<cl_device_type>(CL_DEVICE_TYPE_ACCELERATOR, rest...);
    case CL_DEVICE_VERSION:
      return answer_text("OpenCL 1.0", rest...);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return answer_value<cl_bool>(is_xrt, rest...);
    case CL_DEVICE_SVM_CAPABILITIES:
      return answer_value<cl_device_svm_capabilities>(0, rest...);
    default:
      return driver.clGetDeviceInfo(device, name, rest...);
    }
  };
  layer.clCreateContext = [](const cl_context_properties *properties, cl_uint count,
                             const cl_device_id *devices, auto notify, void *user,
                             cl_int *status) -> cl_context {
    if (devices && std::any_of(devices, devices + count, is_busy))
      return refuse(CL_DEVICE_NOT_AVAILABLE, status);
    cl_context made = driver.clCreateContext(properties, count, devices, notify, user, status);
    const std::lock_guard lock(state.mutex);
    state.contexts.erase(made);
    if (is_set("BOARD_BITSTREAMS"))
      state.contexts[made] = 1;
    return made;
  };
  layer.clRetainContext = [](cl_context context) {
    count_context(context, 1);
    return driver.clRetainContext(context);
  };
  layer.clReleaseContext = [](cl_context context) {
    count_context(context, -1);
    return driver.clReleaseContext(context);
  };
  if (is_xrt) {
    layer.clRetainDevice = [](cl_device_id) { return CL_SUCCESS; };
    return;
  }
  layer.clSetEventCallback = [](auto...) -> cl_int {
    die("an event's callback lets other threads in while its status is half changed");
  };
  layer.clEnqueueFillBuffer = [](auto... arguments) {
    if (is_set("BOARD_BITSTREAMS"))
      die("a fill sets a callback of its own");
    return driver.clEnqueueFillBuffer(arguments...);
  };
  layer.clReleaseEvent = [](cl_event event) {
    cl_context context = nullptr;
    driver.clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(cl_context),
                          static_cast<void *>(&context), nullptr);
    if (count_context(context, 0) == 0)
      die("an event was released after it had been freed with its context");
    return driver.clReleaseEvent(event);
  };
}

} // namespace kernelbind::test::board

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  return kernelbind::test::board::answer_value<cl_layer_api_version>(
      CL_LAYER_API_VERSION_100, param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  using namespace kernelbind::test::board;
  const size_t size = std::min(num_entries * sizeof(void *), sizeof driver);
  std::memcpy(&driver, target_dispatch, size);
  const char *platform = std::getenv("KERNELBIND_TEST_PLATFORM");
  is_xrt = platform && std::string_view(platform) == "xrt";
  layer = driver;
  install_devices();
  install_commands();
  install_memory();
  install_programs();
  install_kernels();
  *num_entries_ret = size / sizeof(void *);
  *layer_dispatch_ret = &layer;
  return CL_SUCCESS;
}
