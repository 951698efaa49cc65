// A driver's own built-in kernel.
#include "builtins/entry/implementation.hpp"

#include <algorithm>
#include <mutex>

namespace kernelbind::builtins {
namespace {

/// `unsigned char *` is `uchar*`, and `unsigned` is `uint`.
std::string short_type(std::string type) {
  std::erase(type, ' ');
  if (type.starts_with("unsigned"))
    type.replace(0, 8, type.size() == 8 || type[8] == '*' ? "uint" : "u");
  return type;
}

class DriverKernel final : public Implementation {
public:
  DriverKernel(const Builtin &builtin, const Device &device, const std::string &listed_name)
      : Implementation("driver", "driver"), builtin_(builtin),
        drops_arguments_(device.driver.drops_arguments) {
    try {
      build(device, listed_name);
      check_signature();
    } catch (const Error &failure) {
      set_status(KB_IMPLEMENTATION_UNAVAILABLE, failure.what());
      return;
    }
    for (const format::Step &difference : builtin.entry.differences)
      if (difference.value.holds(device.properties))
        set_status(KB_IMPLEMENTATION_ON_REQUEST, "known to differ: " + difference.text);
  }

  Plan plan(const Shape &, cl_command_queue) override {
    return [this](const kb_launch &how, const kb_arg *args) {
      if (how.local.dimensions != 0 && how.local.dimensions != how.global.dimensions)
        fail(CL_INVALID_WORK_DIMENSION, "its local size and its range differ in dimensions");
      const Enqueue enqueue = [&](cl_uint count, const cl_event *wait, cl_event *event) {
        const std::lock_guard lock(mutex_);
        if (const cl_int failure = set_arguments(args))
          return failure;
        return clEnqueueNDRangeKernel(
            how.queue, kernel_.get(), how.global.dimensions, nullptr, how.global.size,
            how.local.dimensions ? how.local.size : nullptr, count, wait, event);
      };
      submit(builtin_.kernel, how, drops_arguments_ ? keeping_arguments(args, enqueue) : enqueue);
    };
  }

private:
  Enqueue keeping_arguments(const kb_arg *args, const Enqueue &enqueue) const {
    return [this, args, &enqueue](cl_uint count, const cl_event *wait, cl_event *event) {
      Ref<cl_event> made;
      if (const cl_int failure = enqueue(count, wait, made.out()))
        return failure;
      kb_keep_arguments(&builtin_.kernel, args, made.get());
      if (event)
        *event = made.detach();
      return CL_SUCCESS;
    };
  }

  void build(const Device &device, const std::string &listed_name) {
    cl_device_id id = device.handle.get();
    cl_int result = CL_SUCCESS;
    const auto expect_success = [&] {
      if (result != CL_SUCCESS)
        fail(result, "listed, but does not build (", kb_status_name(result), ')');
    };
    cl_program created = clCreateProgramWithBuiltInKernels(device.context.get(), 1, &id,
                                                           listed_name.c_str(), &result);
    expect_success();
    const Ref program(created);
    // PoCL needs this call, though the specification says that it fails for built-in kernels.
    result = clBuildProgram(created, 1, &id, "-cl-kernel-arg-info", nullptr, nullptr);
    if (result != CL_INVALID_OPERATION)
      expect_success();
    cl_kernel kernel = clCreateKernel(created, listed_name.c_str(), &result);
    expect_success();
    kernel_ = Ref(kernel);
  }

  void check_signature() const {
    const auto count = info<cl_uint>(kernel_.get(), CL_KERNEL_NUM_ARGS);
    if (count != builtin_.parameters.size())
      fail(CL_INVALID_KERNEL_DEFINITION, "it has ", count, " parameters, not ",
           builtin_.parameters.size());
    for (cl_uint index = 0; index < count; ++index) {
      const kb_parameter &parameter = builtin_.parameters[index];
      const std::string wanted =
          concat(builtin_.types[index]->name, is_buffer(parameter) ? "*" : "");
      // Drivers need not know the types of a kernel that they have no source for.
      char type[256] = "";
      if (clGetKernelArgInfo(kernel_.get(), index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type,
                             nullptr) == CL_SUCCESS &&
          *type && short_type(type) != wanted)
        fail(CL_INVALID_KERNEL_DEFINITION, "its parameter '", parameter.name, "' is ", type,
             ", not ", wanted);
    }
  }

  cl_int set_arguments(const kb_arg *args) const {
    for (cl_uint index = 0; index < builtin_.parameters.size(); ++index) {
      const kb_parameter &parameter = builtin_.parameters[index];
      const size_t size = is_buffer(parameter) ? sizeof(cl_mem) : parameter.size;
      if (const cl_int failure = clSetKernelArg(kernel_.get(), index, size, args[index].value))
        return failure;
    }
    return CL_SUCCESS;
  }

  const Builtin &builtin_;
  bool drops_arguments_;
  Ref<cl_kernel> kernel_;
  std::mutex mutex_; ///< For the kernel's arguments.
};

} // namespace

void find_driver_kernel(const Builtin &builtin, const Device &device, Implementations &list) {
  const std::vector<std::string> listed =
      split(info<std::string>(device.handle.get(), CL_DEVICE_BUILT_IN_KERNELS), ';');
  std::vector<std::string> names = builtin.entry.aliases;
  names.insert(names.begin(), builtin.entry.name);
  if (const auto name = std::ranges::find_first_of(names, listed); name != names.end())
    list.push_back(std::make_unique<DriverKernel>(builtin, device, *name));
}

} // namespace kernelbind::builtins
