// User kernels, and the meta formats in which their validators describe outputs.
#include "openvx/graph/graph.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

constexpr size_t max_user_parameters = 1024;

struct MetaFormat final : Object {
  MetaFormat(Context &owner, Meta start)
      : Object(owner, VX_TYPE_META_FORMAT), meta(std::move(start)) {}

  void exchange(const Attribute &attribute, bool sets) {
    if (attribute.id == VX_VALID_RECT_CALLBACK && sets)
      callback = attribute.take<vx_kernel_image_valid_rectangle_f>();
    else if (attribute.id == VX_VALID_RECT_CALLBACK)
      attribute.give(callback);
    else if (static_cast<vx_enum>(VX_TYPE(attribute.id)) == meta.type)
      exchange_attribute(meta, attribute, sets);
    else
      refuse(VX_ERROR_INVALID_TYPE, "the attribute is not one of ", type_name(meta.type));
  }

  Meta meta;
  vx_kernel_image_valid_rectangle_f callback = nullptr;
};

/// Calls one of a user kernel's functions with the node's arguments, and then `more`.
vx_status call_with_arguments(const Node &node, auto function, auto... more) {
  std::vector<vx_reference> handles(node.arguments.size());
  node.each_argument([&](size_t index, const Data &argument) { handles[index] = argument.handle; });
  return call_user(*node.context, [&] {
    return function(reinterpret_cast<vx_node>(node.handle), handles.data(),
                    static_cast<vx_uint32>(handles.size()), more...);
  });
}

void check_user(vx_status status, const char *function) {
  if (status != VX_SUCCESS)
    refuse(status, "its ", function, " returned ", status);
}

struct UserKernel final : Kernel {
  using Kernel::Kernel;

  void validate(Node &node, std::vector<Meta> &outputs) override {
    std::vector<std::shared_ptr<MetaFormat>> formats;
    std::vector<vx_meta_format> handles;
    for (size_t index = 0; index < outputs.size(); ++index) {
      // A validator may describe an optional output that is not given.
      formats.push_back(std::make_shared<MetaFormat>(
          *context, node.arguments[index] ? outputs[index] : Meta{.type = parameters[index].type}));
      handles.push_back(reinterpret_cast<vx_meta_format>(formats.back()->handle));
    }
    check_user(call_with_arguments(node, validator, handles.data()), "validator");
    node.region_callbacks.clear();
    for (size_t index = 0; index < outputs.size(); ++index) {
      outputs[index] = formats[index]->meta;
      node.region_callbacks.push_back(formats[index]->callback);
    }
  }

  vx_status call_with_local_data(Node &node, vx_kernel_f function) const {
    node.may_set_local_data = local_size == 0;
    const vx_status status = function ? call_with_arguments(node, function) : VX_SUCCESS;
    node.may_set_local_data = false;
    return status;
  }

  void initialize(Node &node) override {
    const auto allocate = [&] {
      if (node.local_size == 0 || node.local_data)
        return;
      node.own_local_data.assign(node.local_size / sizeof(std::max_align_t) + 1, {});
      node.local_data = node.own_local_data.data();
    };
    node.local_size = local_size;
    node.local_data = nullptr;
    allocate();
    check_user(call_with_local_data(node, initializer), "initializer");
    allocate(); // The initializer may have given only a size.
  }

  void deinitialize(Node &node) noexcept override {
    if (const vx_status status = call_with_local_data(node, deinitializer))
      context->log(node.handle, status, concat(node.describe(), ": its deinitializer failed"));
  }

  void run(Node &node) override { check_user(call_with_arguments(node, body), "kernel"); }

  void set_valid_regions(Node &node) override {
    Kernel::set_valid_regions(node);
    std::vector<vx_rectangle_t> inputs;
    node.each_argument([&](size_t index, Data &argument) {
      if (!node.writes(index))
        each_image(argument, [&](const Data &image) { inputs.push_back(image.valid_region()); });
    });
    node.each_argument([&](size_t index, Data &argument) {
      if (!node.writes(index) || !node.region_callbacks[index])
        return;
      std::vector<vx_rectangle_t> outputs;
      each_image(argument, [&](const Data &image) { outputs.push_back(image.valid_region()); });
      check_user(node.region_callbacks[index](
                     reinterpret_cast<vx_node>(node.handle), static_cast<vx_uint32>(index),
                     pointers_to(inputs).data(), pointers_to(outputs).data()),
                 "callback for valid regions");
      each_image(argument, [region = outputs.begin()](Data &image) mutable {
        image.set_valid_region(*region++);
      });
    });
  }

  static void each_image(Data &data, auto visit) {
    data.each_leaf([&](Data &leaf) {
      if (leaf.type == VX_TYPE_IMAGE)
        visit(leaf);
    });
  }

  static std::vector<vx_rectangle_t *> pointers_to(std::vector<vx_rectangle_t> &regions) {
    std::vector<vx_rectangle_t *> pointers;
    for (vx_rectangle_t &region : regions)
      pointers.push_back(&region);
    return pointers;
  }

  vx_kernel_f body = nullptr, initializer = nullptr, deinitializer = nullptr;
  vx_kernel_validate_f validator = nullptr;
};

void check_not_final(const Kernel &kernel) {
  if (kernel.is_final)
    refuse(VX_ERROR_NOT_SUPPORTED, "the kernel ", kernel.full_name, " is finalized");
}

} // namespace
} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_kernel vxAddUserKernel(vx_context context, const vx_char *name, vx_enum id, vx_kernel_f run,
                          vx_uint32 parameter_count, vx_kernel_validate_f validate,
                          vx_kernel_initialize_f initialize,
                          vx_kernel_deinitialize_f deinitialize) {
  return produce<vx_kernel>(__func__, context, [&](Context &found) {
    if (!name || !run || !validate)
      refuse(VX_ERROR_INVALID_PARAMETERS, "a kernel needs a name, a function and a validator");
    if (parameter_count == 0 || parameter_count > max_user_parameters)
      refuse(VX_ERROR_INVALID_PARAMETERS, "a kernel has 1 to ", max_user_parameters, " parameters");
    for (const Context::ListedKernel &listed : found.kernels)
      if (listed.id == id || listed.name == name)
        refuse(VX_ERROR_INVALID_PARAMETERS, "the kernel ", listed.name, " has that name or number");
    auto kernel = std::make_shared<UserKernel>(
        found, id, name, std::vector(parameter_count, Parameter{VX_INPUT, VX_TYPE_INVALID}));
    kernel->is_final = false;
    kernel->body = run;
    kernel->validator = validate;
    kernel->initializer = initialize;
    kernel->deinitializer = deinitialize;
    found.kernels.push_back({id, name, nullptr, kernel});
    return kernel;
  });
}

vx_status vxAddParameterToKernel(vx_kernel kernel, vx_uint32 index, vx_enum direction, vx_enum type,
                                 vx_enum state) {
  return guarded(__func__, kernel, [&](Kernel &found) {
    check_not_final(found);
    if (index >= found.parameters.size())
      refuse(VX_ERROR_INVALID_PARAMETERS, "the kernel has only ", found.parameters.size(),
             " parameters");
    if ((direction != VX_INPUT && direction != VX_OUTPUT) ||
        (state != VX_PARAMETER_STATE_REQUIRED && state != VX_PARAMETER_STATE_OPTIONAL))
      refuse(VX_ERROR_INVALID_PARAMETERS, "the direction or the state is unknown");
    if (type == VX_TYPE_INVALID || (type > VX_TYPE_REFERENCE && !is_data_type(type)) ||
        (type == VX_TYPE_DELAY && direction == VX_OUTPUT))
      refuse(VX_ERROR_INVALID_PARAMETERS, "this parameter cannot be ", type_name(type));
    found.parameters[index] = {direction, type, state};
  });
}

vx_status vxSetKernelAttribute(vx_kernel kernel, vx_enum attribute, const void *value,
                               vx_size size) {
  return guarded(__func__, kernel, [&](Kernel &found) {
    check_not_final(found);
    const Attribute given(attribute, value, size);
    if (attribute == VX_KERNEL_LOCAL_DATA_SIZE)
      found.local_size = given.take<vx_size>();
    else if (attribute == VX_KERNEL_USE_OPENCL)
      found.uses_opencl = given.take<vx_bool>();
    else
      given.unknown();
  });
}

vx_status vxFinalizeKernel(vx_kernel kernel) {
  return guarded(__func__, kernel, [](Kernel &found) {
    for (size_t index = 0; index < found.parameters.size(); ++index)
      if (found.parameters[index].type == VX_TYPE_INVALID)
        refuse(VX_ERROR_INVALID_PARAMETERS, "parameter ", index, " of ", found.full_name,
               " has not been added");
    found.is_final = true;
  });
}

// Nodes that have the kernel keep it.
vx_status vxRemoveKernel(vx_kernel kernel) {
  return guarded(__func__, kernel, [](Kernel &found) {
    const auto is_it = [&](const Context::ListedKernel &listed) {
      return !listed.function && listed.kernel.get() == &found;
    };
    if (std::erase_if(found.context->kernels, is_it) == 0)
      refuse(VX_ERROR_INVALID_PARAMETERS, found.full_name,
             " is not one of the context's user kernels");
    while (found.references > 0)
      found.release();
  });
}

vx_status vxSetMetaFormatFromReference(vx_meta_format meta_format, vx_reference model) {
  return guarded(__func__, meta_format,
                 [&](MetaFormat &found) { found.meta = find_data(*found.context, model).meta; });
}

vx_status vxSetMetaFormatAttribute(vx_meta_format meta_format, vx_enum attribute, const void *value,
                                   vx_size size) {
  return guarded(__func__, meta_format,
                 [&](MetaFormat &found) { found.exchange({attribute, value, size}, true); });
}

vx_status vxQueryMetaFormatAttribute(vx_meta_format meta_format, vx_enum attribute, void *value,
                                     vx_size size) {
  return guarded(__func__, meta_format,
                 [&](MetaFormat &found) { found.exchange({attribute, value, size}, false); });
}
