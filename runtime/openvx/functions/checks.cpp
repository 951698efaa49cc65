#include "openvx/functions/checks.hpp"

#include <algorithm>

namespace kernelbind::openvx {

const Meta &image_among(const Call &call, unsigned index, Formats formats) {
  const Meta &image = call.meta(index);
  if (std::ranges::find(formats, image.format) != formats.end())
    return image;
  std::vector<std::string> names;
  for (const vx_df_image format : formats)
    if (std::ranges::find(names, format_name(format)) == names.end())
      names.push_back(format_name(format));
  refuse(VX_ERROR_INVALID_FORMAT, "argument ", index, " has the format ", format_name(image.format),
         ", but must have ", joined(names, " or "));
}

void expect_size(const Call &call, unsigned index, vx_uint32 width, vx_uint32 height) {
  if (const Meta &given = call.meta(index); given.width != width || given.height != height)
    refuse(VX_ERROR_INVALID_DIMENSION, "argument ", index, " is ", given.width, 'x', given.height,
           ", but must be ", width, 'x', height);
}

void output_like(Call &call, unsigned index, const Meta &like, Formats formats) {
  const bool is_open = call.meta(index).format == VX_DF_IMAGE_VIRT;
  Meta &output = call.output(index);
  output.format = is_open ? *formats.begin() : image_among(call, index, formats).format;
  output.width = like.width;
  output.height = like.height;
}

void check_u8_to_u8(Call &call) {
  output_like(call, 1, image_among(call, 0, {VX_DF_IMAGE_U8}), {VX_DF_IMAGE_U8});
}

void expect_items(const Call &call, unsigned index, vx_enum type, const char *type_name) {
  if (call.meta(index).item_type != type)
    refuse(VX_ERROR_INVALID_TYPE, "argument ", index, " must have the type ", type_name);
}

vx_float32 real_between(const Call &call, unsigned index, vx_float32 low, vx_float32 high) {
  expect_items(call, index, VX_TYPE_FLOAT32, "VX_TYPE_FLOAT32");
  const auto value = call.value<vx_float32>(index);
  if ((value >= low && value <= high) || call.is_pending(index))
    return value;
  refuse(VX_ERROR_INVALID_VALUE, "argument ", index, " is ", double{value}, ", but must be from ",
         double{low}, " to ", double{high});
}

int choice_among(const Call &call, unsigned index, std::initializer_list<vx_enum> values,
                 const char *wanted) {
  expect_items(call, index, VX_TYPE_ENUM, "VX_TYPE_ENUM");
  const auto value = call.value<vx_enum>(index);
  const auto *const found = std::ranges::find(values, value);
  if (found == values.end())
    refuse(VX_ERROR_INVALID_VALUE, "argument ", index, " is ", value, ", but must be ", wanted);
  return static_cast<int>(found - values.begin());
}

int saturates(const Call &call, unsigned index) {
  return choice_among(call, index, {VX_CONVERT_POLICY_WRAP, VX_CONVERT_POLICY_SATURATE},
                      "VX_CONVERT_POLICY_WRAP or _SATURATE");
}

} // namespace kernelbind::openvx
