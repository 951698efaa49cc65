// The functions, by family.
#pragma once

#include "openvx/function.hpp"

namespace kernelbind::openvx {

inline constexpr Parameter image_in{VX_INPUT, VX_TYPE_IMAGE}, image_out{VX_OUTPUT, VX_TYPE_IMAGE},
    scalar_in{VX_INPUT, VX_TYPE_SCALAR}, scalar_out{VX_OUTPUT, VX_TYPE_SCALAR};

constexpr Parameter may_omit(Parameter parameter) {
  return {parameter.direction, parameter.type, VX_PARAMETER_STATE_OPTIONAL};
}

/// The function of kb_openvx_image_to_tensor_node(), in the last library of an unregistered vendor.
inline constexpr vx_enum image_to_tensor_id = VX_KERNEL_BASE(VX_ID_DEFAULT, 0xff);

std::vector<Function> color_functions();
std::vector<Function> filter_functions();
std::vector<Function> geometry_functions();
std::vector<Function> pointwise_functions();
std::vector<Function> statistics_functions();
std::vector<Function> tensor_functions();

} // namespace kernelbind::openvx
