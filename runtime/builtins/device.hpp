// A device of a context, and the facts that the registry's conditions can ask of it.
#pragma once

#include "builtins/format/expression.hpp"
#include "builtins/support.hpp"

namespace kernelbind::builtins {

struct Device {
  Device(cl_context in, cl_device_id id);

  Ref<cl_context> context;
  Ref<cl_device_id> handle;
  std::string name;
  /// Oclgrind, which runs commands only in a thread that waits for them.
  bool is_simulator;
  format::Scope facts;
};

} // namespace kernelbind::builtins
