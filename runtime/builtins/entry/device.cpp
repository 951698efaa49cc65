#include "builtins/entry/device.hpp"

#include <CL/cl_ext.h>

namespace kernelbind::builtins {
namespace {

template <class T>
std::int64_t number(cl_device_id device, cl_device_info name) {
  return static_cast<std::int64_t>(info<T>(device, name));
}

} // namespace

Device::Device(cl_context in, cl_device_id id) : context(retain(in)), handle(retain(id)) {
  const auto text = [&](cl_device_info what) { return info<std::string>(id, what); };
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  const std::string platform =
      info<std::string>(info<cl_platform_id>(id, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME);
  name = text(CL_DEVICE_NAME);
  driver = driver_of(platform);
  properties.names = {
      {"device.kind",
       driver.is_simulator ? "simulator" : kb::detail::check_result(kb_device_kind(id))},
      {"device.name", name},
      {"device.vendor", text(CL_DEVICE_VENDOR)},
      {"device.platform", platform},
      {"device.driver", text(CL_DRIVER_VERSION)},
      {"device.extensions", extensions},
      {"device.compute_units", number<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS)},
      {"device.max_group_items", number<size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE)},
      {"device.local_memory", number<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE)},
      {"device.max_allocation", number<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)},
      {"device.float_width", number<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)},
      {"device.nvidia_sm", extensions.find("cl_nv_device_attribute_query") == extensions.npos
                               ? 0
                               : 10 * number<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                                     number<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)}};
}

} // namespace kernelbind::builtins
