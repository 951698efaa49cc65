// Functions that write tensors.
#include "openvx/functions/checks.hpp"
#include "openvx/functions/color.hpp"
#include "openvx/functions/table.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace kernelbind::openvx {
namespace {

/// The built-in's number for a tensor's type.
int element_type(const Call &call, unsigned index) {
  constexpr vx_enum types[] = {VX_TYPE_UINT8, VX_TYPE_INT8, VX_TYPE_INT16, VX_TYPE_FLOAT32};
  const auto *const found = std::ranges::find(types, call.meta(index).item_type);
  if (found == std::end(types))
    refuse(VX_ERROR_INVALID_TYPE, "argument ", index,
           " must have the type VX_TYPE_UINT8, _INT8, _INT16 or _FLOAT32");
  return static_cast<int>(found - types);
}

int fraction_bits(const Meta &tensor) {
  return tensor.item_type == VX_TYPE_FLOAT32 ? 0 : tensor.fixed_point_position;
}

float finite_real(const Call &call, unsigned index) {
  return real_between(call, index, -FLT_MAX, FLT_MAX);
}

float norm_in(const Call &call, unsigned index) {
  const float norm = finite_real(call, index);
  if (norm == 0 && !call.is_pending(index))
    refuse(VX_ERROR_INVALID_VALUE, "argument ", index, " is a norm, which must not be zero");
  return norm;
}

void check_tensor_depth(Call &call) {
  element_type(call, 0);
  saturates(call, 1);
  norm_in(call, 2);
  finite_real(call, 3);
  element_type(call, 4);
  call.output(4).dims = call.meta(0).dims;
}

/// One or more dimensions that are evenly spaced in both tensors, with their strides in bytes.
struct Axis {
  size_t size, from, to;
};

/// At least two axes, the first packed. It is kept short, as a CPU's threads share out the second.
std::vector<Axis> merged_axes(Call &call) {
  const std::vector<vx_size> &dims = call.meta(0).dims;
  const std::span<const vx_size> from = call.strides(0), to = call.strides(4);
  std::vector<Axis> axes{{dims[0], from[0], to[0]}};
  for (size_t dim = 1; dim < dims.size(); ++dim) {
    Axis &last = axes.back();
    if (from[dim] == last.size * last.from && to[dim] == last.size * last.to &&
        (axes.size() > 1 || last.size < 256))
      last.size *= dims[dim];
    else if (dims[dim] > 1)
      axes.push_back({dims[dim], from[dim], to[dim]});
  }
  if (axes.size() == 1)
    axes.push_back({1, axes[0].size * from[0], axes[0].size * to[0]});
  return axes;
}

void enqueue_tensor_depth(Call &call) {
  const Pixels given = in_elements(call.plane(0), 1), output = in_elements(call.plane(4), 1);
  const Pixels input = apart_from(call, given, output.buffer);
  const std::vector<Axis> axes = merged_axes(call);
  // Fixed point only scales by powers of two, which is exact.
  const int from_bits = fraction_bits(call.meta(0)), to_bits = fraction_bits(call.meta(4));
  const float norm = std::ldexp(norm_in(call, 2), from_bits - to_bits);
  const float offset = std::ldexp(finite_real(call, 3), from_bits);
  size_t planes = 1;
  for (const Axis &axis : std::span(axes).subspan(2))
    planes *= axis.size;
  for (size_t plane = 0; plane < planes; ++plane) {
    Pixels from{input.buffer, input.offset, static_cast<int>(axes[1].from)};
    Pixels to{output.buffer, output.offset, static_cast<int>(axes[1].to)};
    for (size_t rest = plane; const Axis &axis : std::span(axes).subspan(2)) {
      from.offset += static_cast<int>(rest % axis.size * axis.from);
      to.offset += static_cast<int>(rest % axis.size * axis.to);
      rest /= axis.size;
    }
    enqueue_builtin(call, vision_khronos_openvx_tensor_convert_depth,
                    kb_range2(axes[0].size, axes[1].size), from, to, element_type(call, 0),
                    element_type(call, 4), norm, offset, saturates(call, 1));
  }
}

auto means_and_norms(const Call &call) {
  return std::tuple{finite_real(call, 1), finite_real(call, 2), finite_real(call, 3),
                    norm_in(call, 4),     norm_in(call, 5),     norm_in(call, 6)};
}

void check_image_to_tensor(Call &call) {
  check_frame(call);
  means_and_norms(call);
  call.output(7).item_type = VX_TYPE_FLOAT32;
  const std::vector<vx_size> &dims = call.meta(7).dims;
  if (dims.size() < 3 || dims[2] != 3 ||
      std::any_of(dims.begin() + 3, dims.end(), [](vx_size size) { return size != 1; }))
    refuse(VX_ERROR_INVALID_DIMENSION, "the tensor's dimensions are ", joined(dims),
           ", but must be a width, a height and 3");
}

void enqueue_image_to_tensor(Call &call) {
  const std::vector<vx_size> &dims = call.meta(7).dims;
  const std::span<const vx_size> strides = call.strides(7);
  Pixels output = in_elements(call.plane(7), sizeof(float));
  output.pitch = static_cast<int>(strides[1] / sizeof(float));
  enqueue_builtin(call, vision_kernelbind_image_to_tensor_f32, kb_range2(dims[0], dims[1]),
                  frame_of(call, output.buffer), extent_of(call.meta(0)), output,
                  static_cast<int>(strides[2] / sizeof(float)), means_and_norms(call));
}

} // namespace

std::vector<Function> tensor_functions() {
  constexpr Parameter tensor_out{VX_OUTPUT, VX_TYPE_TENSOR};
  return {{VX_KERNEL_TENSOR_CONVERT_DEPTH,
           "org.khronos.openvx.tensor_convert_depth",
           {{VX_INPUT, VX_TYPE_TENSOR}, scalar_in, scalar_in, scalar_in, tensor_out},
           check_tensor_depth,
           enqueue_tensor_depth},
          {image_to_tensor_id,
           "kernelbind.image_to_tensor",
           {image_in, scalar_in, scalar_in, scalar_in, scalar_in, scalar_in, scalar_in, tensor_out},
           check_image_to_tensor,
           enqueue_image_to_tensor}};
}

} // namespace kernelbind::openvx
