// A kernel of a generated module, as a node.
#include "openvx/graph/graph.hpp"

#include <kernelbind/memory.h>
#include <kernelbind/openvx.h>

#include <algorithm>
#include <functional>

namespace kernelbind::openvx {
namespace {

bool is_pointer_parameter(const kb_parameter &parameter) {
  return parameter.kind == KB_PARAMETER_GLOBAL || parameter.kind == KB_PARAMETER_CONSTANT;
}

/// The kind of number that a parameter is made of, or KB_TYPE_VOID if it is not one kind.
uint32_t number_kind(const kb_kernel &kernel, size_t index) {
  if (!kernel.module->extension) // Release 0.1 generated no types.
    return KB_TYPE_VOID;
  const auto &tables = *static_cast<const kb_module_extension *>(kernel.module->extension);
  const kb_type *type =
      &tables.types[tables.parameter_types[tables.first_parameters[kernel.index] + index]];
  while (type->kind == KB_TYPE_VECTOR || type->kind == KB_TYPE_ARRAY)
    type = &tables.types[tables.members[type->first_member].type];
  return type->kind < KB_TYPE_POINTER ? type->kind : uint32_t{KB_TYPE_VOID};
}

uint32_t number_kind(const Meta &meta) {
  static constexpr uint32_t kinds[] = {
      // By vx_type_e.
      KB_TYPE_VOID,  KB_TYPE_CHAR,
      KB_TYPE_CHAR,  KB_TYPE_UCHAR,
      KB_TYPE_SHORT, KB_TYPE_USHORT,
      KB_TYPE_INT,   KB_TYPE_UINT,
      KB_TYPE_LONG,  KB_TYPE_ULONG,
      KB_TYPE_FLOAT, KB_TYPE_DOUBLE,
      KB_TYPE_INT,   sizeof(vx_size) == 8 ? KB_TYPE_ULONG : KB_TYPE_UINT,
      KB_TYPE_UINT,  KB_TYPE_HALF,
      KB_TYPE_INT};
  const vx_enum type = meta.type == VX_TYPE_IMAGE          ? image_format(meta.format).channel_type
                       : meta.type == VX_TYPE_DISTRIBUTION ? VX_TYPE_UINT32
                       : meta.type == VX_TYPE_REMAP        ? VX_TYPE_FLOAT32
                                                           : meta.item_type;
  return static_cast<size_t>(type) < std::size(kinds) ? kinds[type] : uint32_t{KB_TYPE_VOID};
}

class LaunchKernel final : public Kernel {
public:
  LaunchKernel(Context &owner, const kb_kernel &kernel, const kb_launch &how)
      : Kernel(owner, 0, concat(kernel.module->name, "::", kernel.wrapper_name), {}),
        kernel_(kernel), how_(how), values_(kernel.parameter_count) {
    if ((how.queue && how.queue != owner.queue.get()) || how.wait_count || how.event ||
        how.blocking || how.indirect_count)
      refuse(VX_ERROR_INVALID_PARAMETERS, "a node's launch cannot have events, blocking, shared "
                                          "virtual memory or another queue than the context's");
    how_.queue = owner.queue.get();
    kb_retain_options(how.options);
  }
  ~LaunchKernel() override { kb_release_options(how_.options); }

  /// Takes the next argument, and returns its object if it is one.
  DataPointer add_argument(const kb_openvx_arg &given) {
    const auto index = static_cast<cl_uint>(parameters.size());
    const kb_parameter &parameter = kernel_.parameters[index];
    if (std::ranges::any_of(given.reserved, std::identity()))
      refuse(VX_ERROR_INVALID_PARAMETERS,
             "kb_openvx_arg.reserved must be zero: initialise the whole struct");
    if (!given.object) {
      keep_value(index, given);
      parameters.push_back({VX_INPUT, VX_TYPE_INVALID, VX_PARAMETER_STATE_OPTIONAL});
      return nullptr;
    }
    Data &object = find_data(*context, given.object);
    if (!is_pointer_parameter(parameter) &&
        (parameter.kind != KB_PARAMETER_VALUE || object.type != VX_TYPE_SCALAR))
      refuse(VX_ERROR_INVALID_TYPE, "it is ", parameter.type, ", and so cannot take ",
             type_name(object.type));
    cl_uint access = KB_ACCESS_READ;
    if (is_pointer_parameter(parameter))
      check(kb_get_access_with(&kernel_, how_.options, index, &access));
    parameters.push_back({access & KB_ACCESS_WRITE ? VX_OUTPUT : VX_INPUT, object.type});
    return shared(object);
  }

  void validate(Node &node, std::vector<Meta> &) override {
    node.each_argument([&](size_t index, const Data &object) {
      const kb_parameter &parameter = kernel_.parameters[index];
      const auto wrong = [&](vx_status status, const auto &...parts) {
        refuse(status, "parameter '", parameter.name, "' is ", parameter.type,
               ", but its argument ", parts...);
      };
      if (!is_complete(object.meta))
        wrong(VX_ERROR_INVALID_DIMENSION, "is virtual, and was made without its size or type");
      if (object.views.size() != (object.type == VX_TYPE_ARRAY ? 2 : 1))
        wrong(VX_ERROR_INVALID_FORMAT, "has several planes or items");
      const uint32_t wanted = number_kind(kernel_, index), held = number_kind(object.meta);
      if (wanted != KB_TYPE_VOID && held != KB_TYPE_VOID && wanted != held)
        wrong(object.type == VX_TYPE_IMAGE ? VX_ERROR_INVALID_FORMAT : VX_ERROR_INVALID_TYPE,
              "holds another type of number");
      const Sizes &extent = object.views[0].extent;
      const size_t bytes = packed_strides(extent).back() * extent.back();
      if (is_pointer_parameter(parameter) ? bytes % parameter.size != 0 : bytes != parameter.size)
        wrong(VX_ERROR_INVALID_TYPE, "has ", bytes, " bytes");
    });
  }

  void run(Node &node) override {
    std::vector<std::vector<std::byte>> values = values_;
    std::vector<ViewBuffer> buffers;
    node.each_argument([&](size_t index, const Data &object) {
      if (is_pointer_parameter(kernel_.parameters[index])) {
        cl_mem buffer = buffers
                            .emplace_back(object.views[0],
                                          node.writes(index) ? Access::write : Access::read, true)
                            .get();
        values[index] = bytes_at(&buffer, sizeof(cl_mem));
      } else {
        values[index].resize(kernel_.parameters[index].size);
        object.read(values[index].data());
      }
    });
    std::vector<kb_arg> arguments;
    for (const std::vector<std::byte> &value : values)
      arguments.push_back({value.data(), KB_IDENTITY_UNKNOWN});
    check(kb_enqueue(&kernel_, &how_, arguments.data()));
    for (const ViewBuffer &buffer : buffers)
      buffer.write_back();
  }

private:
  static std::vector<std::byte> bytes_at(const void *data, size_t size) {
    return {static_cast<const std::byte *>(data), static_cast<const std::byte *>(data) + size};
  }

  void keep_value(size_t index, const kb_openvx_arg &given) {
    const kb_parameter &parameter = kernel_.parameters[index];
    const size_t size = parameter.kind == KB_PARAMETER_VALUE ? parameter.size : sizeof(void *);
    if (!given.value)
      refuse(VX_ERROR_INVALID_REFERENCE, "its argument is null");
    if (given.size != size)
      refuse(VX_ERROR_INVALID_TYPE, "it is ", parameter.type, ", and takes ", size, " bytes, not ",
             given.size);
    // A number may have any bits, and so cannot be told from a handle.
    if (parameter.kind != KB_PARAMETER_VALUE && is_handle(*static_cast<void *const *>(given.value)))
      refuse(VX_ERROR_INVALID_TYPE, "its value is an OpenVX object, which needs KB_OPENVX_OBJECT");
    values_[index] = bytes_at(given.value, size);
    if (parameter.kind == KB_PARAMETER_SAMPLER) {
      samplers_.push_back(retain(*static_cast<const cl_sampler *>(given.value)));
    } else if (parameter.kind != KB_PARAMETER_VALUE && parameter.kind != KB_PARAMETER_LOCAL) {
      cl_mem memory = *static_cast<const cl_mem *>(given.value);
      cl_bool can_retain = CL_FALSE;
      if (memory)
        check(kb_can_retain(memory, &can_retain));
      if (can_retain)
        memory_.push_back(retain(memory));
    }
  }

  const kb_kernel &kernel_;
  kb_launch how_;
  std::vector<std::vector<std::byte>> values_;
  std::vector<Ref<cl_mem>> memory_;
  std::vector<Ref<cl_sampler>> samplers_;
};

} // namespace
} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_node kb_openvx_create_node(vx_graph graph, const kb_kernel *kernel, const kb_launch *how,
                              const kb_openvx_arg *args, cl_uint count) {
  return produce<vx_node>(__func__, graph, [&](Graph &found) {
    const auto launched = std::make_shared<LaunchKernel>(
        *found.context, required(kernel, "the kernel"), how ? *how : kb_launch{});
    if (count != kernel->parameter_count || (count > 0 && !args))
      refuse(VX_ERROR_INVALID_PARAMETERS, launched->full_name, " takes ", kernel->parameter_count,
             " arguments, not ", args ? count : 0);
    std::vector<DataPointer> objects;
    for (cl_uint index = 0; index < count; ++index) {
      try {
        objects.push_back(launched->add_argument(args[index]));
      } catch (const Refusal &refusal) {
        refuse(refusal.status, "parameter '", kernel->parameters[index].name, "' of ",
               launched->full_name, ": ", refusal.what());
      }
    }
    return found.add_node(*launched, objects);
  });
}
