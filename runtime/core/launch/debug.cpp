#include "core/launch/debug.hpp"

#include "core/launch/arguments.hpp"
#include "core/program/tables.hpp"
#include "support/info.hpp"

namespace kernelbind::debug {
namespace {

/// What is wrong with a memory object as the argument of `parameter`, or "".
std::string fault_in(cl_mem memory, const kb_kernel &kernel, const kb_parameter &parameter,
                     const Queue &queue) {
  if (parameter.kind == KB_PARAMETER_PIPE)
    return "";
  if (is_buffer(parameter) && info<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    return "is not a buffer";

  const auto flags = info<cl_mem_flags>(memory, CL_MEM_FLAGS);
  if (flags & CL_MEM_READ_ONLY && may_write(kernel, parameter))
    return "is CL_MEM_READ_ONLY, but the kernel may write it";
  if (flags & CL_MEM_WRITE_ONLY && parameter.access & KB_ACCESS_READ)
    return "is CL_MEM_WRITE_ONLY, but the kernel may read it";

  if (parameter.kind == KB_PARAMETER_CONSTANT) {
    const auto bytes = info<size_t>(memory, CL_MEM_SIZE);
    const auto most = info<cl_ulong>(queue.device().id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    if (bytes > most)
      return concat("has ", bytes, " bytes, but a constant buffer has at most ", most, " on ",
                    queue.device().name);
  }
  return "";
}

std::string fault_in_argument(const kb_kernel &kernel, cl_uint index, const kb_arg &arg,
                              const Queue &queue) {
  const kb_parameter &parameter = kernel.parameters[index];
  if (!is_object(parameter) || !arg.value || arg.identity == KB_IDENTITY_SVM ||
      !value_of<void *>(arg))
    return "";
  std::string fault;
  if (context_of(parameter, value_of<void *>(arg)) != queue.context().handle())
    fault = "belongs to another context than the queue";
  else if (is_memory(parameter))
    fault = fault_in(value_of<cl_mem>(arg), kernel, parameter, queue);
  return fault.empty() ? fault : concat(describe_argument(kernel, index), ' ', fault);
}

std::string fault_in_device(const kb_kernel &kernel, const DeviceFacts &device) {
  if (kernel.flags & KB_KERNEL_USES_FP64 && !device.has_fp64)
    return concat("it uses double, but ", device.name, " has no cl_khr_fp64");
  return "";
}

} // namespace

bool may_write(const kb_kernel &kernel, const kb_parameter &parameter) {
  const bool trusts_const =
      kernel.flags & KB_KERNEL_CONST_UNPROVED && parameter.declared_access == KB_ACCESS_READ;
  return parameter.access & KB_ACCESS_WRITE && !trusts_const;
}

void check_device(const kb_kernel &kernel, const DeviceFacts &device) {
  if (const std::string fault = fault_in_device(kernel, device); !fault.empty())
    fail(CL_INVALID_DEVICE, fault);
}

void check_arguments(const kb_kernel &kernel, const kb_arg *args, const Queue &queue) {
  for (cl_uint index = 0; index < kernel.parameter_count; ++index)
    if (const auto fault = fault_in_argument(kernel, index, args[index], queue); !fault.empty())
      fail(invalid_object_status(kernel.parameters[index]), fault);
}

std::vector<std::string> find_faults(const kb_kernel &kernel, const kb_arg *args,
                                     const Queue &queue) {
  const DeviceFacts &device = queue.device();
  std::vector<std::string> faults{fault_in_device(kernel, device)};
  cl_uint constants = 0;
  for (cl_uint index = 0; index < kernel.parameter_count; ++index) {
    faults.push_back(fault_in_argument(kernel, index, args[index], queue));
    constants += kernel.parameters[index].kind == KB_PARAMETER_CONSTANT;
  }
  if (const auto most = info<cl_uint>(device.id, CL_DEVICE_MAX_CONSTANT_ARGS); constants > most)
    faults.push_back(concat("it has ", constants, " constant pointers, but ", device.name,
                            " takes at most ", most));
  std::erase(faults, "");
  return faults;
}

} // namespace kernelbind::debug
