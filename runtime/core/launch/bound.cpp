#include "core/launch/bound.hpp"

#include "core/device/watch.hpp"
#include "core/launch/arguments.hpp"
#include "core/program/tables.hpp"

using namespace kernelbind;

kb_bound::kb_bound(const kb_kernel &kernel, const kb_arg *args)
    : kernel_(kernel), held_(kernel.parameter_count), args_(kernel.parameter_count) {
  if (kernel.parameter_count != 0)
    require(args, "the list of arguments");
  for (cl_uint index = 0; index < kernel.parameter_count; ++index)
    set(index, args[index]);
}

void kb_bound::set(cl_uint index, const kb_arg &arg) {
  if (!arg.value)
    fail_missing_argument(kernel_, index);
  const kb_parameter &parameter = kernel_.parameters[index];
  Held held;
  size_t size = parameter.kind == KB_PARAMETER_LOCAL ? sizeof(size_t) : parameter.size;
  uint64_t identity = arg.identity;
  if (is_object(parameter)) {
    size = sizeof(void *);
    if (!is_memory(parameter))
      held.other = retain_other(parameter, value_of<void *>(arg));
    else if (identity != KB_IDENTITY_SVM && can_retain(value_of<cl_mem>(arg)))
      held.memory = retain(value_of<cl_mem>(arg));
    // While the reference is held, the handle cannot come to mean another object.
    if (identity == KB_IDENTITY_UNKNOWN)
      identity = kb_new_identity();
  }
  const auto *bytes = static_cast<const unsigned char *>(arg.value);
  held.bytes.assign(bytes, bytes + size);
  held_[index] = std::move(held);
  args_[index] = {held_[index].bytes.data(), identity};
}

cl_int kb_bind(const kb_kernel *kernel, kb_bound **bound, const kb_arg *args) {
  if (bound)
    *bound = nullptr;
  return guard_kernel(kernel, [&] {
    require(bound, "the place for the bound kernel");
    *bound = new kb_bound(*kernel, args);
  });
}

cl_int kb_launch_bound(const kb_launch *how, const kb_bound *bound) {
  return bound ? kb_enqueue(&bound->kernel(), how, bound->args())
               : kb_enqueue(nullptr, how, nullptr);
}

cl_int kb_bind_svm(kb_bound *bound, const char *parameter, const void *pointer) {
  const kb_kernel *kernel = bound ? &bound->kernel() : nullptr;
  return guard_kernel(kernel, [&] {
    require(parameter, "the parameter's name");
    for (cl_uint index = 0; index < kernel->parameter_count; ++index) {
      if (std::strcmp(kernel->parameters[index].name, parameter) != 0)
        continue;
      if (!is_buffer(kernel->parameters[index]))
        fail(CL_INVALID_ARG_VALUE, describe_argument(*kernel, index),
             " is not a global or constant pointer");
      bound->set(index, {&pointer, KB_IDENTITY_SVM});
      return;
    }
    fail(CL_INVALID_ARG_INDEX, "it has no parameter '", parameter, '\'');
  });
}

void kb_keep_arguments(const kb_kernel *kernel, const kb_arg *args, cl_event event) {
  try {
    keep_until(event, std::make_shared<kb_bound>(*kernel, args));
  } catch (const std::exception &) {
    clWaitForEvents(1, &event);
  }
}

void kb_release_bound(kb_bound *bound) { delete bound; }
