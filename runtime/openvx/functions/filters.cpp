// Functions of a window around each pixel.
#include "openvx/functions/checks.hpp"
#include "openvx/functions/lowering.hpp"
#include "openvx/functions/table.hpp"

#include <algorithm>
#include <bit>

namespace kernelbind::openvx {
namespace {

/// A pixel is valid if its window stays within the valid region, or leaves it only for a border.
vx_rectangle_t inside_windows(const Call &call, vx_rectangle_t valid, vx_uint32 columns,
                              vx_uint32 rows) {
  const auto margin = [&](bool is_at_edge, vx_uint32 side) {
    return is_at_edge && call.border().mode != VX_BORDER_UNDEFINED ? 0 : side / 2;
  };
  const Meta &input = call.meta(0);
  const vx_uint32 end_x =
      valid.end_x - std::min(valid.end_x, margin(valid.end_x == input.width, columns));
  const vx_uint32 end_y =
      valid.end_y - std::min(valid.end_y, margin(valid.end_y == input.height, rows));
  return {std::min(valid.start_x + margin(valid.start_x == 0, columns), end_x),
          std::min(valid.start_y + margin(valid.start_y == 0, rows), end_y), end_x, end_y};
}

vx_rectangle_t inside_3x3(const Call &call, vx_rectangle_t valid) {
  return inside_windows(call, valid, 3, 3);
}

template <auto wrapper>
Function filter_function(vx_enum id, const char *name) {
  return {id,
          name,
          {image_in, image_out},
          check_u8_to_u8,
          [](Call &call) { enqueue_unary(call, wrapper, 1, border_value(call)); },
          inside_3x3};
}

void check_sobel(Call &call) {
  const Meta &input = image_among(call, 0, {VX_DF_IMAGE_U8});
  for (const unsigned output : {1U, 2U})
    if (call.has(output))
      output_like(call, output, input, {VX_DF_IMAGE_S16});
}

void enqueue_sobel(Call &call) {
  const Pixels given = pixels_of(call, 0);
  const Pixels dx = call.has(1) ? pixels_of(call, 1) : Pixels{};
  const Pixels dy = call.has(2) ? pixels_of(call, 2) : Pixels{};
  const Pixels input = apart_from(call, apart_from(call, given, dx.buffer), dy.buffer);
  const auto write = [&](Pixels first, Pixels second) {
    enqueue_builtin(call, vision_khronos_openvx_sobel3x3_u8_s16, extent_of(call.meta(0)), input,
                    first, second, border_value(call));
  };
  if (dx.buffer != dy.buffer) {
    write(dx, dy);
  } else if (dx.buffer) {
    write(dx, {});
    write({}, dy);
  }
}

void check_convolve(Call &call) {
  output_like(call, 2, image_among(call, 0, {VX_DF_IMAGE_U8}), {VX_DF_IMAGE_S16, VX_DF_IMAGE_U8});
}

void enqueue_convolve(Call &call) {
  const Extent window = extent_of(call.meta(1));
  enqueue_unary(call,
                is_u8(call, 2) ? vision_khronos_openvx_convolve_u8
                               : vision_khronos_openvx_convolve_u8_s16,
                2, call.buffer(1), window.height, window.width,
                std::countr_zero(call.convolution_scale(1)), border_value(call));
}

} // namespace

std::vector<Function> filter_functions() {
  return {filter_function<vision_khronos_openvx_box3x3_u8>(VX_KERNEL_BOX_3x3,
                                                           "org.khronos.openvx.box_3x3"),
          filter_function<vision_khronos_openvx_gaussian3x3_u8>(VX_KERNEL_GAUSSIAN_3x3,
                                                                "org.khronos.openvx.gaussian_3x3"),
          filter_function<vision_khronos_openvx_median3x3_u8>(VX_KERNEL_MEDIAN_3x3,
                                                              "org.khronos.openvx.median_3x3"),
          filter_function<vision_khronos_openvx_erode3x3_u8>(VX_KERNEL_ERODE_3x3,
                                                             "org.khronos.openvx.erode_3x3"),
          filter_function<vision_khronos_openvx_dilate3x3_u8>(VX_KERNEL_DILATE_3x3,
                                                              "org.khronos.openvx.dilate_3x3"),
          {VX_KERNEL_SOBEL_3x3,
           "org.khronos.openvx.sobel_3x3",
           {image_in, may_omit(image_out), may_omit(image_out)},
           check_sobel,
           enqueue_sobel,
           inside_3x3},
          {VX_KERNEL_CUSTOM_CONVOLUTION,
           "org.khronos.openvx.custom_convolution",
           {image_in, {VX_INPUT, VX_TYPE_CONVOLUTION}, image_out},
           check_convolve,
           enqueue_convolve,
           [](const Call &call, vx_rectangle_t valid) {
             return inside_windows(call, valid, call.meta(1).width, call.meta(1).height);
           }}};
}

} // namespace kernelbind::openvx
