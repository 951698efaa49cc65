// Colour conversion, and taking channels apart and together.
#include "openvx/functions/color.hpp"

#include "openvx/functions/checks.hpp"
#include "openvx/functions/table.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

struct Channel {
  unsigned plane;
  int channels, place;            ///< Among those interleaved in a row, at this channel's width.
  vx_uint32 across = 1, down = 1; ///< The pixels that share a value.
};

struct ColorLayout {
  vx_df_image format;
  unsigned count;
  Channel channels[4];
};

// In the order of the built-ins' numbers for the formats.
constexpr ColorLayout color_layouts[] = {
    {VX_DF_IMAGE_RGB, 3, {{0, 3, 0}, {0, 3, 1}, {0, 3, 2}}},
    {VX_DF_IMAGE_RGBX, 4, {{0, 4, 0}, {0, 4, 1}, {0, 4, 2}, {0, 4, 3}}},
    {VX_DF_IMAGE_NV12, 3, {{0, 1, 0}, {1, 2, 0, 2, 2}, {1, 2, 1, 2, 2}}},
    {VX_DF_IMAGE_NV21, 3, {{0, 1, 0}, {1, 2, 1, 2, 2}, {1, 2, 0, 2, 2}}},
    {VX_DF_IMAGE_UYVY, 3, {{0, 2, 1}, {0, 4, 0, 2}, {0, 4, 2, 2}}},
    {VX_DF_IMAGE_YUYV, 3, {{0, 2, 0}, {0, 4, 1, 2}, {0, 4, 3, 2}}},
    {VX_DF_IMAGE_IYUV, 3, {{0, 1, 0}, {1, 1, 0, 2, 2}, {2, 1, 0, 2, 2}}},
    {VX_DF_IMAGE_YUV4, 3, {{0, 1, 0}, {1, 1, 0}, {2, 1, 0}}}};

const ColorLayout &color_layout(const Call &call, unsigned index) {
  const vx_df_image format = call.meta(index).format;
  const auto *const found = std::ranges::find(color_layouts, format, &ColorLayout::format);
  if (found == std::end(color_layouts))
    refuse(VX_ERROR_INVALID_FORMAT, "argument ", index, " has the format ", format_name(format),
           ", but must be RGB or YUV");
  return *found;
}

bool is_rgb(const Call &call, unsigned index) {
  return call.meta(index).format == VX_DF_IMAGE_RGB || call.meta(index).format == VX_DF_IMAGE_RGBX;
}

Meta size_of_channel(const Meta &image, const Channel &channel) {
  return {.width = image.width / channel.across, .height = image.height / channel.down};
}

void check_range_of_rgb(const Call &call, unsigned index) {
  if (is_rgb(call, index) && call.channel_range(index) == VX_CHANNEL_RANGE_RESTRICTED)
    refuse(VX_ERROR_NOT_SUPPORTED, "argument ", index, " is RGB, which must have the full range");
}

void check_conversion(Call &call) {
  check_frame(call);
  image_among(call, 1,
              {VX_DF_IMAGE_RGB, VX_DF_IMAGE_RGBX, VX_DF_IMAGE_NV12, VX_DF_IMAGE_NV21,
               VX_DF_IMAGE_IYUV, VX_DF_IMAGE_YUV4});
  output_like(call, 1, call.meta(0), {call.meta(1).format});
  check_range_of_rgb(call, 1);
  if (const vx_enum from = call.color_space(0), to = call.color_space(1);
      from != to && from != VX_COLOR_SPACE_NONE && to != VX_COLOR_SPACE_NONE)
    refuse(VX_ERROR_NOT_SUPPORTED, "both images must have the same VX_IMAGE_SPACE");
  if (!is_rgb(call, 0) && !is_rgb(call, 1) && call.channel_range(0) != call.channel_range(1))
    refuse(VX_ERROR_NOT_SUPPORTED, "two YUV images must have the same VX_IMAGE_RANGE");
}

void enqueue_conversion(Call &call) {
  const ColorLayout &layout = color_layout(call, 1);
  if (is_rgb(call, 1)) {
    const Pixels output = pixels_of(call, 1);
    enqueue_builtin(call, vision_khronos_openvx_color_to_rgb_u8, extent_of(call.meta(1)),
                    frame_of(call, output.buffer), output, static_cast<int>(layout.count));
    return;
  }
  for (int component = 0; component < 3; ++component) {
    const Channel &to = layout.channels[component];
    const Pixels output = pixels_of(call, 1, to.plane);
    enqueue_builtin(call, vision_khronos_openvx_color_to_yuv_u8,
                    extent_of(size_of_channel(call.meta(1), to)), frame_of(call, output.buffer, 1),
                    output, to.channels, to.place, component, static_cast<int>(to.across));
  }
}

constexpr Channel only_channel{0, 1, 0};

void copy_channel(Call &call, unsigned input, const Channel &from, unsigned output,
                  const Channel &to) {
  const Pixels source = pixels_of(call, input, from.plane);
  const Pixels result = pixels_of(call, output, to.plane);
  enqueue_builtin(call, vision_khronos_openvx_copy_channel_u8,
                  extent_of(size_of_channel(call.meta(input), from)),
                  apart_from(call, source, result.buffer), from.channels, from.place, result,
                  to.channels, to.place);
}

const Channel &extracted_channel(const Call &call) {
  const ColorLayout &layout = color_layout(call, 0);
  expect_items(call, 1, VX_TYPE_ENUM, "VX_TYPE_ENUM");
  const auto channel = call.value<vx_enum>(1);
  for (const vx_enum first : {VX_CHANNEL_0, is_rgb(call, 0) ? VX_CHANNEL_R : VX_CHANNEL_Y})
    if (channel >= first && static_cast<unsigned>(channel - first) < layout.count)
      return layout.channels[channel - first];
  refuse(VX_ERROR_INVALID_VALUE, "the format ", format_name(layout.format), " has no channel ",
         channel);
}

void check_extract(Call &call) {
  output_like(call, 2, size_of_channel(call.meta(0), extracted_channel(call)), {VX_DF_IMAGE_U8});
}

vx_rectangle_t extracted_region(const Call &call, vx_rectangle_t valid) {
  const Channel &channel = extracted_channel(call);
  return {(valid.start_x + channel.across - 1) / channel.across,
          (valid.start_y + channel.down - 1) / channel.down, valid.end_x / channel.across,
          valid.end_y / channel.down};
}

void check_combine(Call &call) {
  const ColorLayout &layout = color_layout(call, 4);
  for (unsigned index = 0; index < layout.count; ++index) {
    image_among(call, index, {VX_DF_IMAGE_U8});
    const Meta size = size_of_channel(call.meta(0), layout.channels[index]);
    expect_size(call, index, size.width, size.height);
  }
  output_like(call, 4, call.meta(0), {layout.format});
}

void enqueue_combine(Call &call) {
  const ColorLayout &layout = color_layout(call, 4);
  for (unsigned index = 0; index < layout.count; ++index)
    copy_channel(call, index, only_channel, 4, layout.channels[index]);
}

vx_rectangle_t combined_region(const Call &call, vx_rectangle_t) {
  const ColorLayout &layout = color_layout(call, 4);
  vx_rectangle_t all = call.valid_region(0);
  for (unsigned index = 1; index < layout.count; ++index) {
    const vx_rectangle_t valid = call.valid_region(index);
    const Channel &channel = layout.channels[index];
    all = {std::max(all.start_x, valid.start_x * channel.across),
           std::max(all.start_y, valid.start_y * channel.down),
           std::min(all.end_x, valid.end_x * channel.across),
           std::min(all.end_y, valid.end_y * channel.down)};
  }
  return all;
}

} // namespace

void check_frame(const Call &call) {
  color_layout(call, 0);
  check_range_of_rgb(call, 0);
}

Frame frame_of(Call &call, cl_mem written, unsigned yuv) {
  const ColorLayout &layout = color_layout(call, 0);
  Pixels planes[3];
  for (unsigned plane = 0; plane <= layout.channels[2].plane; ++plane)
    planes[plane] = apart_from(call, pixels_of(call, 0, plane), written, plane);
  const vx_enum space = call.color_space(yuv);
  return std::tuple_cat(spread(planes[0]), spread(planes[1]), spread(planes[2]),
                        std::tuple<int, int, int>(
                            static_cast<int>(&layout - color_layouts),
                            space == VX_COLOR_SPACE_BT601_525 || space == VX_COLOR_SPACE_BT601_625,
                            call.channel_range(yuv) == VX_CHANNEL_RANGE_RESTRICTED));
}

std::vector<Function> color_functions() {
  return {{VX_KERNEL_COLOR_CONVERT,
           "org.khronos.openvx.color_convert",
           {image_in, image_out},
           check_conversion,
           enqueue_conversion},
          {VX_KERNEL_CHANNEL_EXTRACT,
           "org.khronos.openvx.channel_extract",
           {image_in, scalar_in, image_out},
           check_extract,
           [](Call &call) { copy_channel(call, 0, extracted_channel(call), 2, only_channel); },
           extracted_region},
          {VX_KERNEL_CHANNEL_COMBINE,
           "org.khronos.openvx.channel_combine",
           {image_in, image_in, may_omit(image_in), may_omit(image_in), image_out},
           check_combine,
           enqueue_combine,
           combined_region}};
}

} // namespace kernelbind::openvx
