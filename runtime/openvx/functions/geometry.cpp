// Functions that move pixels: scaling, warps and remapping.
#include "openvx/functions/checks.hpp"
#include "openvx/functions/lowering.hpp"
#include "openvx/functions/table.hpp"

#include <algorithm>
#include <cstdint>

namespace kernelbind::openvx {
namespace {

enum Interpolation { by_nearest, by_bilinear, by_area };

int scaling_interpolation(const Call &call) {
  return choice_among(
      call, 2,
      {VX_INTERPOLATION_NEAREST_NEIGHBOR, VX_INTERPOLATION_BILINEAR, VX_INTERPOLATION_AREA},
      "VX_INTERPOLATION_NEAREST_NEIGHBOR, _BILINEAR or _AREA");
}

int warping_interpolation(const Call &call) {
  return choice_among(call, 2, {VX_INTERPOLATION_NEAREST_NEIGHBOR, VX_INTERPOLATION_BILINEAR},
                      "VX_INTERPOLATION_NEAREST_NEIGHBOR or _BILINEAR");
}

void check_scale(Call &call) {
  image_among(call, 0, {VX_DF_IMAGE_U8});
  output_like(call, 1, call.meta(1), {VX_DF_IMAGE_U8});
  scaling_interpolation(call);
}

void enqueue_scale(Call &call) {
  const Pixels input = pixels_of(call, 0), output = pixels_of(call, 1);
  enqueue_builtin(call, vision_khronos_openvx_scale_image_u8, extent_of(call.meta(1)),
                  apart_from(call, input, output.buffer), extent_of(call.meta(0)), output,
                  scaling_interpolation(call), border_value(call));
}

/// The output's pixels along one axis that read only the input's from `start` up to `end`.
std::pair<vx_uint32, vx_uint32> scaled_span(const Call &call, int64_t start, int64_t end,
                                            int64_t from, int64_t to) {
  // Positions are from the input's edge, in units of 1 / (2 to) of its pixels, so that the centre
  // of the output's pixel x is at (2 x + 1) from. `reach` is how far inside the span that must be.
  const int how = scaling_interpolation(call);
  const int64_t reach = how == by_bilinear ? to : how == by_area ? from : 0;
  const int64_t low = 2 * to * start + reach, high = 2 * to * end - std::max<int64_t>(reach, 1);
  const bool has_border = call.border().mode != VX_BORDER_UNDEFINED;
  const int64_t stop =
      has_border && end == from ? to : std::max<int64_t>(high + from, 0) / (2 * from);
  const int64_t first = has_border && start == 0 ? 0 : (low + from - 1) / (2 * from);
  return {static_cast<vx_uint32>(std::min(first, stop)), static_cast<vx_uint32>(stop)};
}

vx_rectangle_t scaled_region(const Call &call, vx_rectangle_t valid) {
  const Meta &input = call.meta(0), &output = call.meta(1);
  const auto [left, right] =
      scaled_span(call, valid.start_x, valid.end_x, input.width, output.width);
  const auto [top, bottom] =
      scaled_span(call, valid.start_y, valid.end_y, input.height, output.height);
  return {left, top, right, bottom};
}

template <vx_uint32 columns>
void check_warp(Call &call) {
  image_among(call, 0, {VX_DF_IMAGE_U8});
  expect_items(call, 1, VX_TYPE_FLOAT32, "VX_TYPE_FLOAT32");
  expect_size(call, 1, columns, 3);
  warping_interpolation(call);
  output_like(call, 3, call.meta(3), {VX_DF_IMAGE_U8});
}

void check_remap(Call &call) {
  image_among(call, 0, {VX_DF_IMAGE_U8});
  expect_size(call, 0, call.meta(1).source_width, call.meta(1).source_height);
  warping_interpolation(call);
  output_like(call, 3, call.meta(1), {VX_DF_IMAGE_U8});
}

/// Argument 1, of the type `map`, says where each pixel comes from. The border starts at the edge
/// of the input's valid region, so all of the output is valid.
template <auto wrapper>
Function warp_function(vx_enum id, const char *name, vx_enum map, void (*check)(Call &)) {
  return {
      id,
      name,
      {image_in, {VX_INPUT, map}, scalar_in, image_out},
      check,
      [](Call &call) {
        const Pixels input = valid_pixels(call, 0), output = pixels_of(call, 3);
        enqueue_builtin(call, wrapper, extent_of(call.meta(3)),
                        apart_from(call, input, output.buffer), valid_extent(call),
                        valid_origin(call), output, call.buffer(1), warping_interpolation(call),
                        border_value(call));
      },
      [](const Call &, vx_rectangle_t) { return vx_rectangle_t{0, 0, UINT32_MAX, UINT32_MAX}; }};
}

} // namespace

std::vector<Function> geometry_functions() {
  return {{VX_KERNEL_SCALE_IMAGE,
           "org.khronos.openvx.scale_image",
           {image_in, image_out, scalar_in},
           check_scale,
           enqueue_scale,
           scaled_region},
          warp_function<vision_khronos_openvx_warp_affine_u8>(VX_KERNEL_WARP_AFFINE,
                                                              "org.khronos.openvx.warp_affine",
                                                              VX_TYPE_MATRIX, check_warp<2>),
          warp_function<vision_khronos_openvx_warp_perspective_u8>(
              VX_KERNEL_WARP_PERSPECTIVE, "org.khronos.openvx.warp_perspective", VX_TYPE_MATRIX,
              check_warp<3>),
          warp_function<vision_khronos_openvx_remap_u8>(VX_KERNEL_REMAP, "org.khronos.openvx.remap",
                                                        VX_TYPE_REMAP, check_remap)};
}

} // namespace kernelbind::openvx
