#include "core/device/device.hpp"

#include "os/library.hpp"
#include "os/process.hpp"
#include "support/device_selector.hpp"
#include "support/info.hpp"

#include <CL/cl_ext.h>
#include <kernelbind/device.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>

namespace kernelbind {
namespace {

constexpr const char *what_to_install =
    "Install your device's OpenCL driver, or PoCL to run on the CPU "
    "(Debian and Ubuntu: apt install pocl-opencl-icd).";

constexpr const char *cannot_be_opened = "cannot be opened, and may be in use";

std::atomic<bool> ever_listed = false;

int parse_version(const std::string &text) {
  int major = 1;
  int minor = 2;
  std::sscanf(text.c_str(), "OpenCL %2d.%1d", &major, &minor);
  return major * 100 + minor * 10;
}

/// A loader that is older than its driver hides the driver's newer functions. Wine's is of 1.2.
int limit_to_loader(int version) {
  if (os::opencl_loader_lacks("clSVMAlloc"))
    return std::min(version, 120);
  return os::opencl_loader_lacks("clCreateProgramWithIL") ? std::min(version, 200) : version;
}

struct Label {
  explicit Label(cl_device_id device)
      : platform(info<cl_platform_id>(device, CL_DEVICE_PLATFORM)),
        platform_name(info<std::string>(platform, CL_PLATFORM_NAME)),
        type(info<cl_device_type>(device, CL_DEVICE_TYPE)) {
    try {
      name = info<std::string>(device, CL_DEVICE_NAME);
    } catch (const Error &error) {
      // Intel's runtime opens a board to learn its name, and fails if another process has it.
      if (!driver_of(platform_name).opens_device_for_name)
        throw;
      failure = error.status();
    }
  }

  const char *kind() const {
    // Oclgrind claims every type at once. As a GPU it would be preferred to a real CPU.
    if (type & CL_DEVICE_TYPE_CPU)
      return "cpu";
    if (type & CL_DEVICE_TYPE_GPU)
      return "gpu";
    // OpenCL has no type for FPGAs.
    if (contains(lower_case(name + platform_name), "fpga") ||
        contains(lower_case(platform_name), "xilinx"))
      return "fpga";
    return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "custom";
  }

  cl_platform_id platform;
  std::string name;
  std::string platform_name;
  cl_device_type type;
  /// Why the device cannot be opened. It then has no name.
  cl_int failure = CL_SUCCESS;
};

std::vector<cl_platform_id> list_platforms() {
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && count == 0))
    throw Error(CL_PLATFORM_NOT_FOUND_KHR, "no OpenCL platform was found", what_to_install);
  check(status, "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  return platforms;
}

/// The index of the first device that the selector may mean. One that cannot be opened keeps its
/// index, and is chosen by nothing else.
std::optional<size_t> select(const std::vector<Label> &labels, std::string_view text) {
  if (text.empty()) {
    const size_t first = std::ranges::find(labels, CL_SUCCESS, &Label::failure) - labels.begin();
    return select(labels, "gpu")
        .value_or(select(labels, "cpu").value_or(first < labels.size() ? first : 0));
  }
  const DeviceSelector selector(text);
  // Platforms come first, since a CPU's name holds its maker's whichever driver runs it.
  if (!selector.index() && !selector.is_kind())
    for (size_t i = 0; i < labels.size(); ++i)
      if (!labels[i].failure && selector.is_part_of(labels[i].platform_name))
        return i;
  for (size_t i = 0; i < labels.size(); ++i)
    if ((!labels[i].failure || selector.index()) &&
        selector.matches(i, labels[i].kind(), labels[i].name, labels[i].platform_name))
      return i;
  return std::nullopt;
}

} // namespace

bool DeviceFacts::has_extension(std::string_view extension) const {
  return contains(concat(' ', extensions, ' '), concat(' ', extension, ' '));
}

DeviceFacts describe_device(cl_device_id device) {
  const Label label(device);
  if (label.failure)
    fail(label.failure, "a device of ", label.platform_name, ' ', cannot_be_opened);
  const auto platform_version = info<std::string>(label.platform, CL_PLATFORM_VERSION);
  const auto device_version = info<std::string>(device, CL_DEVICE_VERSION);

  DeviceFacts facts{};
  facts.id = device;
  facts.platform = label.platform;
  facts.name = label.name;
  facts.platform_name = label.platform_name;
  facts.kind = label.kind();
  facts.extensions = info<std::string>(device, CL_DEVICE_EXTENSIONS);
  facts.signature = concat(label.platform_name, '\n', platform_version, '\n', label.name, '\n',
                           device_version, '\n', info<std::string>(device, CL_DRIVER_VERSION), '\n',
                           info<cl_uint>(device, CL_DEVICE_ADDRESS_BITS), '\n', facts.extensions);
  facts.version =
      limit_to_loader(std::min(parse_version(platform_version), parse_version(device_version)));
  facts.driver = driver_of(label.platform_name);
  facts.unified_memory = !facts.driver.always_reports_unified_memory &&
                         info<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
  facts.has_fp64 = facts.has_extension("cl_khr_fp64") || facts.has_extension("cl_amd_fp64");
  facts.is_threaded_pocl = facts.driver.is_pocl && !label.name.starts_with("basic") &&
                           !label.name.starts_with("cpu-minimal");
  if (facts.version >= 200)
    facts.svm = info<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES);
  facts.local_memory_bytes = info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  facts.max_allocation_bytes = info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  facts.base_alignment_bytes = info<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  return facts;
}

Driver driver_of(cl_device_id device) {
  return driver_of(
      info<std::string>(info<cl_platform_id>(device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME));
}

bool can_retain(cl_mem memory) {
  if (!memory || info<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_PIPE)
    return true;
  const auto devices =
      info<std::vector<cl_device_id>>(info<cl_context>(memory, CL_MEM_CONTEXT), CL_CONTEXT_DEVICES);
  return !driver_of(devices.at(0)).cannot_retain_pipes;
}

bool has_listed_devices() { return ever_listed; }

std::vector<cl_device_id> list_devices() {
  // Some drivers start up in their first clGetDeviceIDs, and show other threads no device
  // meanwhile.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const os::ProcessLock against_other_runtimes;

  std::vector<cl_device_id> devices;
  cl_int failure = CL_SUCCESS;
  for (cl_platform_id platform : list_platforms()) {
    ever_listed = true;
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    // One broken driver must not hide the devices of the others.
    if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND)
      failure = status;
    if (status != CL_SUCCESS || count == 0)
      continue;
    const size_t known = devices.size();
    devices.resize(known + count);
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, &devices[known], nullptr),
          "clGetDeviceIDs");
  }
  if (devices.empty())
    check(failure, "clGetDeviceIDs");
  return devices;
}

cl_device_id find_device(std::string_view selector) {
  const std::vector<cl_device_id> devices = list_devices();
  if (devices.empty())
    throw Error(CL_DEVICE_NOT_FOUND, "no OpenCL platform has a device", what_to_install);
  const std::vector<Label> labels(devices.begin(), devices.end());
  const auto index = select(labels, selector);
  if (index && !labels[*index].failure)
    return devices[*index];

  std::string list = "The devices are:";
  for (size_t i = 0; i < labels.size(); ++i)
    list += concat("\n  ", i, "  ", labels[i].kind(), "  ",
                   labels[i].failure ? cannot_be_opened : labels[i].name, " (",
                   labels[i].platform_name, ')');
  if (index)
    throw Error(labels[*index].failure, concat("device ", *index, ' ', cannot_be_opened), list);
  // The selector may mean one whose name is not known.
  if (const auto busy =
          std::ranges::find_if(labels, [](const Label &each) { return each.failure; });
      busy != labels.end() && !DeviceSelector(selector).index())
    throw Error(busy->failure, concat("no device that can be opened matches '", selector, '\''),
                list);
  throw Error(CL_DEVICE_NOT_FOUND, concat("no device matches '", selector, '\''), list);
}

} // namespace kernelbind

using namespace kernelbind;

cl_int kb_list_devices(cl_device_id *devices, size_t capacity, size_t *count) {
  return guard(__func__, [&] {
    if (count)
      *count = 0;
    if (capacity > 0)
      require(devices, "devices");
    const std::vector<cl_device_id> found = list_devices();
    std::copy_n(found.begin(), std::min(capacity, found.size()), devices);
    if (count)
      *count = found.size();
  });
}

cl_int kb_find_device(const char *selector, cl_device_id *device) {
  return guard(__func__, [&] {
    require(device, "device");
    *device = nullptr;
    *device = find_device(selector ? selector : "");
  });
}

void kb_unretain_device(cl_device_id device) {
  // Without guard(): a destructor may be the caller, and must leave the last error alone.
  try {
    if (info<cl_device_id>(device, CL_DEVICE_PARENT_DEVICE) &&
        driver_of(device).cannot_retain_devices)
      return;
  } catch (const std::exception &) {
    // It is then no device of that driver's.
  }
  clReleaseDevice(device);
}

const char *kb_device_kind(cl_device_id device) {
  return guard_pointer(__func__, [&] {
    require(device, "device", CL_INVALID_DEVICE);
    return Label(device).kind();
  });
}
