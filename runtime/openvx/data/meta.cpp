// What objects' descriptions may be, and the memory that they take.
#include "openvx/data/data.hpp"

#include <algorithm>
#include <cmath>

namespace kernelbind::openvx {
namespace {

void check_among(vx_enum type, std::initializer_list<vx_enum> allowed, const char *names) {
  if (std::ranges::find(allowed, type) == allowed.end())
    refuse(VX_ERROR_INVALID_TYPE, "the type must be ", names, ", but is ", type_name(type));
}

void check_image_size(const Meta &meta) {
  if (meta.format == VX_DF_IMAGE_VIRT)
    return;
  const ImageFormat &format = image_format(meta.format);
  if (meta.width % format.multiple_x != 0 || meta.height % format.multiple_y != 0)
    refuse(VX_ERROR_INVALID_DIMENSION, "the format ", format_name(meta.format), " needs an even ",
           meta.width % format.multiple_x ? "width" : "height", ", but the size is ", meta.width,
           'x', meta.height);
}

} // namespace

std::string format_name(vx_df_image format) {
  std::string text;
  for (int shift = 0; shift < 32; shift += 8) {
    const auto letter = static_cast<char>(format >> shift & 0xff);
    text += letter >= ' ' && letter <= '~' ? letter : '?';
  }
  return text;
}

const ImageFormat &image_format(vx_df_image code) {
  constexpr PlaneFormat one{1, 1, 1}, two{2, 1, 1}, four{4, 1, 1};
  static const auto &formats = *new std::vector<ImageFormat>{
      {VX_DF_IMAGE_U8, VX_TYPE_UINT8, 1, 1, {one}},
      {VX_DF_IMAGE_U16, VX_TYPE_UINT16, 1, 1, {two}},
      {VX_DF_IMAGE_S16, VX_TYPE_INT16, 1, 1, {two}},
      {VX_DF_IMAGE_U32, VX_TYPE_UINT32, 1, 1, {four}},
      {VX_DF_IMAGE_S32, VX_TYPE_INT32, 1, 1, {four}},
      {VX_DF_IMAGE_RGB, VX_TYPE_UINT8, 1, 1, {{3, 1, 1}}},
      {VX_DF_IMAGE_RGBX, VX_TYPE_UINT8, 1, 1, {four}},
      {VX_DF_IMAGE_YUYV, VX_TYPE_UINT8, 2, 1, {two}},
      {VX_DF_IMAGE_UYVY, VX_TYPE_UINT8, 2, 1, {two}},
      {VX_DF_IMAGE_NV12, VX_TYPE_UINT8, 2, 2, {one, {2, 2, 2}}},
      {VX_DF_IMAGE_NV21, VX_TYPE_UINT8, 2, 2, {one, {2, 2, 2}}},
      {VX_DF_IMAGE_IYUV, VX_TYPE_UINT8, 2, 2, {one, {1, 2, 2}, {1, 2, 2}}},
      {VX_DF_IMAGE_YUV4, VX_TYPE_UINT8, 1, 1, {one, one, one}}};
  const auto found = std::ranges::find(formats, code, &ImageFormat::code);
  if (found == formats.end())
    refuse(VX_ERROR_INVALID_FORMAT, "an image cannot have the format ", format_name(code));
  return *found;
}

size_t size_of_type(const Context &context, vx_enum type) {
  static constexpr std::pair<vx_enum, size_t> sizes[] = {
      {VX_TYPE_CHAR, 1},
      {VX_TYPE_INT8, 1},
      {VX_TYPE_UINT8, 1},
      {VX_TYPE_INT16, 2},
      {VX_TYPE_UINT16, 2},
      {VX_TYPE_FLOAT16, 2},
      {VX_TYPE_INT32, 4},
      {VX_TYPE_UINT32, 4},
      {VX_TYPE_FLOAT32, 4},
      {VX_TYPE_ENUM, 4},
      {VX_TYPE_DF_IMAGE, 4},
      {VX_TYPE_BOOL, 4},
      {VX_TYPE_INT64, 8},
      {VX_TYPE_UINT64, 8},
      {VX_TYPE_FLOAT64, 8},
      {VX_TYPE_SIZE, sizeof(vx_size)},
      {VX_TYPE_RECTANGLE, sizeof(vx_rectangle_t)},
      {VX_TYPE_KEYPOINT, sizeof(vx_keypoint_t)},
      {VX_TYPE_COORDINATES2D, sizeof(vx_coordinates2d_t)},
      {VX_TYPE_COORDINATES3D, sizeof(vx_coordinates3d_t)},
      {VX_TYPE_COORDINATES2DF, sizeof(vx_coordinates2df_t)},
      {VX_TYPE_LINE_2D, sizeof(vx_line2d_t)},
      // The parameters of functions that are left out.
      {VX_TYPE_HOG_PARAMS, 40},
      {VX_TYPE_HOUGH_LINES_PARAMS, 28},
      {VX_TYPE_TENSOR_MATRIX_MULTIPLY_PARAMS, 12}};
  for (const auto &[known, size] : sizes)
    if (known == type)
      return size;
  const size_t index = static_cast<size_t>(type) - VX_TYPE_USER_STRUCT_START;
  if (index >= context.structs.size())
    refuse(VX_ERROR_INVALID_TYPE, "type ", type, " is neither a number nor a known struct");
  return context.structs[index].size;
}

bool is_complete(const Meta &meta) {
  const bool has_size = meta.width > 0 && meta.height > 0,
             has_type = meta.item_type != VX_TYPE_INVALID;
  switch (meta.type) {
  case VX_TYPE_IMAGE:
  case VX_TYPE_PYRAMID:
    return has_size && meta.format != VX_DF_IMAGE_VIRT;
  case VX_TYPE_TENSOR:
    return has_type && !meta.dims.empty() && std::ranges::count(meta.dims, size_t{0}) == 0;
  case VX_TYPE_MATRIX:
  case VX_TYPE_CONVOLUTION:
    return has_size && has_type;
  case VX_TYPE_REMAP:
    return has_size && meta.source_width > 0 && meta.source_height > 0;
  case VX_TYPE_DISTRIBUTION:
    return meta.count > 0 && meta.range > 0;
  case VX_TYPE_SCALAR:
  case VX_TYPE_THRESHOLD:
    return has_type;
  default:
    return has_type && meta.count > 0;
  }
}

void check_meta(const Context &context, const Meta &meta) {
  switch (meta.type) {
  case VX_TYPE_PYRAMID:
    if (meta.count == 0 || meta.count > max_items || std::isnan(meta.scale) || meta.scale <= 0 ||
        meta.scale > 1)
      refuse(VX_ERROR_INVALID_PARAMETERS, "a pyramid needs 1 to ", max_items,
             " levels, and a scale above 0 and up to 1");
    return check_image_size(meta);
  case VX_TYPE_IMAGE:
    return check_image_size(meta);
  case VX_TYPE_TENSOR:
    if (meta.item_type > VX_TYPE_BOOL)
      refuse(VX_ERROR_INVALID_TYPE, "a tensor's elements must be numbers");
    [[fallthrough]];
  case VX_TYPE_SCALAR:
  case VX_TYPE_ARRAY:
    if (meta.item_type != VX_TYPE_INVALID)
      size_of_type(context, meta.item_type);
    return;
  case VX_TYPE_LUT:
    check_among(meta.item_type, {VX_TYPE_UINT8, VX_TYPE_INT16}, "VX_TYPE_UINT8 or VX_TYPE_INT16");
    if (const size_t most = meta.item_type == VX_TYPE_UINT8 ? 256 : 65536; meta.count > most)
      refuse(VX_ERROR_INVALID_DIMENSION, "a table of this type has at most ", most, " entries");
    return;
  case VX_TYPE_MATRIX:
    return check_among(meta.item_type, {VX_TYPE_UINT8, VX_TYPE_INT32, VX_TYPE_FLOAT32},
                       "VX_TYPE_UINT8, VX_TYPE_INT32 or VX_TYPE_FLOAT32");
  case VX_TYPE_CONVOLUTION:
    for (const size_t side : {meta.width, meta.height})
      if (side % 2 == 0 || side < 3 || side > max_convolution_side)
        refuse(VX_ERROR_INVALID_DIMENSION, "a convolution's sides must be odd, and from 3 to ",
               max_convolution_side);
    return;
  case VX_TYPE_THRESHOLD:
    check_among(meta.item_type, {VX_THRESHOLD_TYPE_BINARY, VX_THRESHOLD_TYPE_RANGE},
                "VX_THRESHOLD_TYPE_BINARY or VX_THRESHOLD_TYPE_RANGE");
    image_format(meta.format);
    image_format(meta.output_format);
  }
}

std::vector<Sizes> extents_of(const Context &context, const Meta &meta) {
  switch (meta.type) {
  case VX_TYPE_IMAGE: {
    std::vector<Sizes> extents;
    for (const PlaneFormat &plane : image_format(meta.format).planes)
      extents.push_back({plane.bytes, meta.width / plane.step_x, meta.height / plane.step_y});
    return extents;
  }
  case VX_TYPE_TENSOR: {
    Sizes extent = meta.dims;
    extent.insert(extent.begin(), size_of_type(context, meta.item_type));
    return {extent};
  }
  case VX_TYPE_SCALAR:
    return {Sizes{size_of_type(context, meta.item_type)}};
  case VX_TYPE_ARRAY:
    return {Sizes{size_of_type(context, meta.item_type), meta.count}, Sizes{sizeof(cl_ulong)}};
  case VX_TYPE_LUT:
    return {Sizes{size_of_type(context, meta.item_type), meta.count}};
  case VX_TYPE_DISTRIBUTION:
    return {Sizes{sizeof(vx_uint32), meta.count}};
  case VX_TYPE_MATRIX:
  case VX_TYPE_CONVOLUTION:
    return {Sizes{size_of_type(context, meta.item_type), meta.width, meta.height}};
  case VX_TYPE_REMAP:
    return {Sizes{sizeof(vx_coordinates2df_t), meta.width, meta.height}};
  case VX_TYPE_THRESHOLD:
    return {Sizes{sizeof(vx_pixel_value_t), sizeof(ThresholdValues) / sizeof(vx_pixel_value_t)}};
  default:
    return {};
  }
}

void exchange_attribute(Meta &meta, const Attribute &attribute, bool sets) {
  const auto as = [&]<class Shown, class Field>(Shown, Field &field) {
    if (sets)
      field = static_cast<Field>(attribute.take<Shown>());
    else
      attribute.give(static_cast<Shown>(field));
  };
  const auto plain = [&](auto &field) { as(field, field); };
  switch (attribute.id) {
  case VX_IMAGE_WIDTH:
  case VX_PYRAMID_WIDTH:
  case VX_REMAP_DESTINATION_WIDTH:
    return plain(meta.width);
  case VX_IMAGE_HEIGHT:
  case VX_PYRAMID_HEIGHT:
  case VX_REMAP_DESTINATION_HEIGHT:
    return plain(meta.height);
  case VX_MATRIX_COLUMNS:
  case VX_CONVOLUTION_COLUMNS:
    return as(vx_size{}, meta.width);
  case VX_MATRIX_ROWS:
  case VX_CONVOLUTION_ROWS:
    return as(vx_size{}, meta.height);
  case VX_IMAGE_FORMAT:
  case VX_PYRAMID_FORMAT:
  case VX_THRESHOLD_INPUT_FORMAT:
    return plain(meta.format);
  case VX_THRESHOLD_OUTPUT_FORMAT:
    return plain(meta.output_format);
  case VX_SCALAR_TYPE:
  case VX_ARRAY_ITEMTYPE:
  case VX_LUT_TYPE:
  case VX_MATRIX_TYPE:
  case VX_TENSOR_DATA_TYPE:
  case VX_THRESHOLD_TYPE:
  case VX_OBJECT_ARRAY_ITEMTYPE:
  case VX_DELAY_TYPE:
    return plain(meta.item_type);
  case VX_ARRAY_CAPACITY:
  case VX_LUT_COUNT:
  case VX_DISTRIBUTION_BINS:
  case VX_PYRAMID_LEVELS:
  case VX_OBJECT_ARRAY_NUMITEMS:
  case VX_DELAY_SLOTS:
    return plain(meta.count);
  case VX_LUT_OFFSET:
  case VX_DISTRIBUTION_OFFSET:
    return plain(meta.offset);
  case VX_DISTRIBUTION_RANGE:
    return plain(meta.range);
  case VX_REMAP_SOURCE_WIDTH:
    return plain(meta.source_width);
  case VX_REMAP_SOURCE_HEIGHT:
    return plain(meta.source_height);
  case VX_PYRAMID_SCALE:
    return plain(meta.scale);
  case VX_TENSOR_FIXED_POINT_POSITION:
    return plain(meta.fixed_point_position);
  case VX_TENSOR_NUMBER_OF_DIMS: {
    vx_size rank = meta.dims.size();
    plain(rank);
    if (rank > max_tensor_rank)
      refuse(VX_ERROR_INVALID_DIMENSION, "a tensor has at most ", max_tensor_rank, " dimensions");
    return meta.dims.resize(rank);
  }
  case VX_TENSOR_DIMS: {
    const std::span<std::byte> dims = std::as_writable_bytes(std::span(meta.dims));
    if (!sets)
      return attribute.give_all(dims.data(), dims.size());
    // The program's array may be longer than the tensor's rank.
    const void *const given = attribute.checked(std::max(attribute.size, dims.size()));
    std::copy_n(static_cast<const std::byte *>(given), dims.size(), dims.begin());
    return;
  }
  }
  attribute.unknown();
}

} // namespace kernelbind::openvx
