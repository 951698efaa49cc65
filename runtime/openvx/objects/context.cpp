// Making contexts, their attributes, and the users' structs.
#include "openvx/objects/object.hpp"
#include "support/info.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

Ref<cl_command_queue> choose_queue(cl_context context, cl_command_queue given) {
  Ref<cl_command_queue> queue;
  if (context && !given)
    check(kb_create_queue(context, nullptr, 0, queue.out()));
  else
    queue = retain(queue_or_default(given));
  if (context && info<cl_context>(queue.get(), CL_QUEUE_CONTEXT) != context)
    fail(CL_INVALID_CONTEXT, "the queue is of another OpenCL context");
  if (info<cl_command_queue_properties>(queue.get(), CL_QUEUE_PROPERTIES) &
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    fail(CL_INVALID_COMMAND_QUEUE, "the queue must run its commands in order");
  return queue;
}

vx_context create_context(const char *function, cl_context opencl, cl_command_queue queue) {
  return guard_pointer(function, [&] {
    const auto context = std::make_shared<Context>();
    context->queue = choose_queue(opencl, queue);
    for (const Function &each : standard_functions())
      context->kernels.push_back({each.id, each.name, &each, nullptr});
    context->handle = std::make_shared<Object>(*context, VX_TYPE_CONTEXT)->hand_out();
    return reinterpret_cast<vx_context>(context->handle);
  });
}

void give_kernel_table(const Context &context, const Attribute &asked) {
  std::vector<vx_kernel_info_t> table;
  for (const Context::ListedKernel &kernel : context.kernels) {
    table.push_back({kernel.id, {}});
    kernel.name.copy(table.back().name, VX_MAX_KERNEL_NAME - 1);
  }
  asked.give_all(table.data(), std::span(table).size_bytes());
}

void query_context(const Context &context, const Attribute &asked) {
  const auto give_count = [&](const auto &items, auto is_counted) {
    asked.give(static_cast<vx_uint32>(std::ranges::count_if(items, is_counted)));
  };
  switch (asked.id) {
  case VX_CONTEXT_VENDOR_ID:
    return asked.give<vx_uint16>(VX_ID_DEFAULT);
  case VX_CONTEXT_VERSION:
    return asked.give<vx_uint16>(VX_VERSION);
  case VX_CONTEXT_IMPLEMENTATION:
    return asked.give_text(concat("kernelbind ", kb_version()));
  case VX_CONTEXT_EXTENSIONS_SIZE:
    return asked.give(sizeof OPENVX_KHR_OPENCL_INTEROP);
  case VX_CONTEXT_EXTENSIONS:
    return asked.give_text(OPENVX_KHR_OPENCL_INTEROP);
  case VX_CONTEXT_UNIQUE_KERNELS:
    return asked.give(static_cast<vx_uint32>(context.kernels.size()));
  case VX_CONTEXT_UNIQUE_KERNEL_TABLE:
    return give_kernel_table(context, asked);
  case VX_CONTEXT_MODULES:
    return give_count(context.libraries, [](const auto &each) { return each.second.is_loaded; });
  case VX_CONTEXT_REFERENCES: // A kernel is the context's, whether or not the program holds it too.
    return give_count(context.held,
                      [](const auto &each) { return each.second->type != VX_TYPE_KERNEL; });
  case VX_CONTEXT_CONVOLUTION_MAX_DIMENSION:
    return asked.give(max_convolution_side);
  case VX_CONTEXT_MAX_TENSOR_DIMS:
    return asked.give(max_tensor_rank);
  case VX_CONTEXT_OPTICAL_FLOW_MAX_WINDOW_DIMENSION:
  case VX_CONTEXT_NONLINEAR_MAX_DIMENSION:
    return asked.give<vx_size>(0); // These functions are left out.
  case VX_CONTEXT_IMMEDIATE_BORDER:
    return asked.give(context.immediate_border);
  case VX_CONTEXT_IMMEDIATE_BORDER_POLICY:
    return asked.give(context.border_policy);
  case VX_CONTEXT_CL_CONTEXT:
    return asked.give(info<cl_context>(context.queue.get(), CL_QUEUE_CONTEXT));
  case VX_CONTEXT_CL_COMMAND_QUEUE:
    return asked.give(context.queue.get());
  }
  asked.unknown();
}

auto find_struct(const Context &context, std::string_view name) {
  return name.empty() ? context.structs.end()
                      : std::ranges::find(context.structs, name, &Context::UserStruct::name);
}

vx_enum register_struct(const char *function, vx_context handle, size_t size, const char *name) {
  vx_enum type = VX_TYPE_INVALID;
  guarded(function, handle, [&](Context &context) {
    const auto next = static_cast<vx_enum>(VX_TYPE_USER_STRUCT_START + context.structs.size());
    if (size == 0)
      refuse(VX_ERROR_INVALID_PARAMETERS, "the size is zero");
    if (next > VX_TYPE_USER_STRUCT_END)
      refuse(VX_ERROR_NO_RESOURCES, "the context has ", context.structs.size(), " structs already");
    if (find_struct(context, name) != context.structs.end())
      refuse(VX_ERROR_INVALID_PARAMETERS, "a struct is named '", name, "' already");
    context.structs.push_back({size, name});
    type = next;
  });
  return type;
}

} // namespace

vx_border_t checked_border(const vx_border_t &border) {
  if (border.mode < VX_BORDER_UNDEFINED || border.mode > VX_BORDER_REPLICATE)
    refuse(VX_ERROR_INVALID_VALUE, "there is no border mode ", border.mode);
  return border;
}

void check_target(vx_enum target, const char *name) {
  if (target != VX_TARGET_ANY && (target != VX_TARGET_STRING || !name || lower_case(name) != "any"))
    refuse(VX_ERROR_NOT_SUPPORTED, "the only target is \"any\", which is the context's device");
}

} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_context vxCreateContext() { return create_context(__func__, nullptr, nullptr); }

vx_context vxCreateContextFromCL(cl_context context, cl_command_queue queue) {
  return create_context(__func__, context, queue);
}

vx_status vxQueryContext(vx_context context, vx_enum attribute, void *value, vx_size size) {
  return guarded(__func__, context,
                 [&](Context &found) { query_context(found, {attribute, value, size}); });
}

vx_status vxSetContextAttribute(vx_context context, vx_enum attribute, const void *value,
                                vx_size size) {
  return guarded(__func__, context, [&](Context &found) {
    const Attribute given(attribute, value, size);
    if (attribute == VX_CONTEXT_IMMEDIATE_BORDER) {
      found.immediate_border = checked_border(given.take<vx_border_t>());
    } else if (attribute == VX_CONTEXT_IMMEDIATE_BORDER_POLICY) {
      const auto policy = given.take<vx_enum>();
      if (policy != VX_BORDER_POLICY_DEFAULT_TO_UNDEFINED &&
          policy != VX_BORDER_POLICY_RETURN_ERROR)
        refuse(VX_ERROR_INVALID_VALUE, "there is no border policy ", policy);
      found.border_policy = policy;
    } else {
      given.unknown();
    }
  });
}

vx_status vxSetImmediateModeTarget(vx_context context, vx_enum target, const char *name) {
  return guarded(__func__, context, [&](Context &) { check_target(target, name); });
}

// The context's lock makes the calls one at a time, which suits any callback.
void vxRegisterLogCallback(vx_context context, vx_log_callback_f callback, vx_bool) {
  guarded(__func__, context, [&](Context &found) { found.log_callback = callback; });
}

vx_enum vxRegisterUserStruct(vx_context context, vx_size size) {
  return register_struct(__func__, context, size, "");
}

vx_enum vxRegisterUserStructWithName(vx_context context, vx_size size, const vx_char *name) {
  return register_struct(__func__, context, size, name ? name : "");
}

vx_status vxGetUserStructEnumByName(vx_context context, const vx_char *name, vx_enum *type) {
  return guarded(__func__, context, [&](Context &found) {
    const char *const wanted = name ? name : "";
    const auto known = find_struct(found, wanted);
    if (known == found.structs.end())
      refuse(VX_FAILURE, "no struct is named '", wanted, "'");
    required(type, "type") =
        VX_TYPE_USER_STRUCT_START + static_cast<vx_enum>(known - found.structs.cbegin());
  });
}

vx_status vxGetUserStructNameByEnum(vx_context context, vx_enum type, vx_char *name, vx_size size) {
  const vx_status status = guarded(__func__, context, [&](Context &found) {
    const size_t index = static_cast<size_t>(type) - VX_TYPE_USER_STRUCT_START;
    if (index >= found.structs.size())
      refuse(VX_FAILURE, "type ", type, " is not a registered struct");
    const std::string &known = found.structs[index].name;
    if (size <= known.size())
      refuse(VX_ERROR_NO_MEMORY, "the name needs ", known.size() + 1, " bytes");
    Attribute(0, name, size).give_text(known);
  });
  // The specification has this status for a bad context here.
  return status == VX_ERROR_INVALID_REFERENCE ? VX_ERROR_INVALID_PARAMETERS : status;
}
