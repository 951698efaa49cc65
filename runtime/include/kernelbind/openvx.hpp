// Kernel objects as nodes of an OpenVX graph.
#ifndef KERNELBIND_OPENVX_HPP
#define KERNELBIND_OPENVX_HPP

#include <kernelbind/detail/signature.hpp>
#include <kernelbind/openvx.h>

namespace kb {
namespace detail {

template <class Given, class... Handles>
inline constexpr bool is_one_of = (std::is_same_v<std::decay_t<Given>, Handles> || ...);

template <class Given>
inline constexpr bool is_vx_data =
    is_one_of<Given, vx_reference, vx_image, vx_tensor, vx_scalar, vx_array, vx_lut,
              vx_distribution, vx_matrix, vx_convolution, vx_remap>;

/// An object's element type is known only when the graph is verified.
template <class Parameter, class Given>
struct node_takes {
  static constexpr mismatch value = is_one_of<Given, vx_scalar> && !is_object_parameter<Parameter>
                                        ? mismatch::none
                                        : launch_takes<Parameter, Given>::value;
};
template <class T, class Given>
struct node_takes<arg::buffer<T>, Given> {
  static constexpr mismatch value =
      is_vx_data<Given> ? mismatch::none : launch_takes<arg::buffer<T>, Given>::value;
};

template <class Parameter, class Given>
auto node_value(Given &&given) {
  if constexpr (is_vx_data<Given>)
    return reinterpret_cast<vx_reference>(given);
  else
    return passed_as<Parameter>(std::forward<Given>(given));
}

/// It points into `value`.
template <class Value>
kb_openvx_arg node_argument(const Value &value) {
  if constexpr (std::is_same_v<Value, vx_reference>) {
    return {value, nullptr, 0, {}};
  } else {
    const kb_arg raw = raw_argument(value);
    if (raw.identity == KB_IDENTITY_SVM)
      throw error(CL_INVALID_ARG_VALUE,
                  "kb::openvx::create_node: a node cannot take shared virtual memory");
    return {nullptr,
            raw.value,
            is_object_parameter<Value> ? sizeof(cl_mem) : sizeof(plain_t<Value>),
            {}};
  }
}

template <class... Values>
vx_node create_node_of(vx_graph graph, const kb_kernel *kernel, const kb_launch &how,
                       const Values &...values) {
  const kb_openvx_arg arguments[] = {node_argument(values)..., {}};
  vx_node node = kb_openvx_create_node(graph, kernel, &how, arguments, sizeof...(Values));
  if (vxGetStatus(reinterpret_cast<vx_reference>(node)) != VX_SUCCESS)
    throw error(kb_last_status(), kb_last_error());
  return node;
}

template <class... Parameters, class... Given>
vx_node create_node_as(type_list<Parameters...>, vx_graph graph, const kb_kernel *kernel,
                       const kb_launch &how, Given &&...given) {
  return create_node_of(graph, kernel, how, node_value<Parameters>(std::forward<Given>(given))...);
}

} // namespace detail

namespace openvx {

/// Adds a node that calls `kernel(how, arguments...)`, where any pointer may be given an OpenVX
/// object, and any value a vx_scalar. Other arguments are copied or kept alive. Throws kb::error.
/// Release the node, or leave that to vxReleaseContext().
template <class Kernel, class... Given>
vx_node create_node(vx_graph graph, const Kernel &, const launch &how, Given &&...arguments) {
  using parameters = detail::kernel_parameters<Kernel>;
  using fault = detail::fault_of<detail::node_takes, parameters, Given...>;
  if constexpr (std::is_void_v<fault>) {
    return detail::create_node_as(parameters(), graph, Kernel::handle(), how.raw(),
                                  std::forward<Given>(arguments)...);
  } else {
    fault();
    return nullptr;
  }
}

} // namespace openvx
} // namespace kb

#endif
