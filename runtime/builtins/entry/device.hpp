// A device of a context, with the properties that the registry's expressions know as `device.*`.
#pragma once

#include "builtins/common/support.hpp"
#include "formats/registry/expression.hpp"
#include "support/drivers.hpp"

namespace kernelbind::builtins {

struct Device {
  explicit Device(cl_command_queue queue)
      : Device(info<cl_context>(queue, CL_QUEUE_CONTEXT),
               info<cl_device_id>(queue, CL_QUEUE_DEVICE)) {}
  Device(cl_context in, cl_device_id id);

  Ref<cl_context> context;
  Ref<cl_device_id> handle;
  std::string name;
  Driver driver;
  format::Scope properties;

  /// As kb_device_kind(), or "simulator".
  const std::string &kind() const {
    return std::get<std::string>(properties.names.at("device.kind"));
  }
};

} // namespace kernelbind::builtins
