#include "core/binary/load.hpp"

#include "support/info.hpp"

#include <CL/cl_ext.h>

namespace kernelbind::binary {
namespace {

Ref<cl_program> create_from_spirv(std::string_view module, cl_context context,
                                  const DeviceFacts &device) {
  if (device.version >= 210)
    return create("clCreateProgramWithIL", clCreateProgramWithIL, context, module.data(),
                  module.size());
  constexpr const char *name = "clCreateProgramWithILKHR";
  const auto function = reinterpret_cast<clCreateProgramWithILKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(device.platform, name));
  if (!function)
    fail(CL_INVALID_OPERATION, "the platform has no ", name);
  return create(name, function, context, module.data(), module.size());
}

} // namespace

Ref<cl_program> create_from_source(std::string_view text, cl_context context) {
  const char *start = text.data();
  const size_t length = text.size();
  return create("clCreateProgramWithSource", clCreateProgramWithSource, context, 1, &start,
                &length);
}

Ref<cl_program> create_from_bytes(std::string_view bytes, cl_context context, cl_device_id device) {
  const auto *start = reinterpret_cast<const unsigned char *>(bytes.data());
  const size_t size = bytes.size();
  return create("clCreateProgramWithBinary", clCreateProgramWithBinary, context, 1, &device, &size,
                &start, nullptr);
}

Ref<cl_program> create_program(const Contents &binary, cl_context context,
                               const DeviceFacts &device) {
  if (binary.record.target == target::spirv)
    return create_from_spirv(binary.payload, context, device);
  // NVIDIA's own PTX ends with a zero.
  if (binary.record.target == target::ptx && !binary.payload.ends_with('\0'))
    return create_from_bytes(concat(binary.payload, '\0'), context, device.id);
  return create_from_bytes(binary.payload, context, device.id);
}

std::string build_log(cl_program program, cl_device_id device) {
  try {
    auto log = info<std::string>(ProgramOn{program, device}, CL_PROGRAM_BUILD_LOG);
    log.erase(log.find_last_not_of(" \r\n") + 1);
    return log;
  } catch (const Error &) {
    return {};
  }
}

} // namespace kernelbind::binary
