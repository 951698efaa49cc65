// The clGet*Info functions as one: `info<cl_context>(queue, CL_QUEUE_CONTEXT)`.
#pragma once

#include "support/error.hpp"

#include <kernelbind/device.h>

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace kernelbind {

/// The objects whose queries need more than a handle.
struct ImageOf {
  cl_mem image;
};
struct ProgramOn {
  cl_program program;
  cl_device_id device;
};
struct KernelOn {
  cl_kernel kernel;
  cl_device_id device;
};

namespace detail {

#define KB_QUERY(Object, function, ...)                                                            \
  inline void query(Object object, cl_uint name, size_t size, void *value, size_t *needed) {       \
    check(function(__VA_ARGS__, name, size, value, needed), #function);                            \
  }
KB_QUERY(cl_platform_id, clGetPlatformInfo, object)
KB_QUERY(cl_device_id, clGetDeviceInfo, object)
KB_QUERY(cl_context, clGetContextInfo, object)
KB_QUERY(cl_command_queue, clGetCommandQueueInfo, object)
KB_QUERY(cl_mem, clGetMemObjectInfo, object)
KB_QUERY(cl_sampler, clGetSamplerInfo, object)
KB_QUERY(cl_program, clGetProgramInfo, object)
KB_QUERY(cl_kernel, clGetKernelInfo, object)
KB_QUERY(cl_event, clGetEventInfo, object)
KB_QUERY(ImageOf, clGetImageInfo, object.image)
KB_QUERY(ProgramOn, clGetProgramBuildInfo, object.program, object.device)
KB_QUERY(KernelOn, clGetKernelWorkGroupInfo, object.kernel, object.device)
#undef KB_QUERY

} // namespace detail

/// `Value` is a plain type, a std::vector of one, or std::string.
template <class Value>
Value info(auto object, cl_uint name) {
  Value value{};
  if constexpr (std::is_trivially_copyable_v<Value>) {
    detail::query(object, name, sizeof(Value), &value, nullptr);
  } else {
    size_t bytes = 0;
    detail::query(object, name, 0, nullptr, &bytes);
    value.resize(bytes / sizeof(typename Value::value_type));
    if (!value.empty())
      detail::query(object, name, bytes, value.data(), nullptr);
    if constexpr (std::is_same_v<Value, std::string>)
      value.resize(std::strlen(value.c_str()));
  }
  return value;
}

/// CL_COMPLETE, which is zero. It is positive until then, and negative after a failure.
inline cl_int status_of(cl_event event) {
  return info<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

inline cl_command_queue queue_or_default(cl_command_queue queue) {
  return queue ? queue : kb::detail::check_result(kb_default_queue());
}

} // namespace kernelbind
