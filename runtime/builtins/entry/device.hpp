// A device of a context, with the properties that the registry's expressions know as `device.*`.
#pragma once

#include "builtins/common/support.hpp"
#include "formats/registry/expression.hpp"
#include "support/drivers.hpp"

namespace kernelbind::builtins {

struct Device {
  Device(cl_context in, cl_device_id id);

  Ref<cl_context> context;
  Ref<cl_device_id> handle;
  std::string name;
  Driver driver;
  format::Scope properties;
};

} // namespace kernelbind::builtins
