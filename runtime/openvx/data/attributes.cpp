// The attributes of data objects, and the end of their maps.
#include "openvx/data/data.hpp"

#include <bit>

namespace kernelbind::openvx {
namespace {

void query_data(Data &data, const Attribute &asked) {
  if (static_cast<vx_enum>(VX_TYPE(asked.id)) != data.type)
    asked.unknown();
  switch (asked.id) {
  case VX_IMAGE_PLANES:
    return asked.give<vx_size>(
        data.meta.format == VX_DF_IMAGE_VIRT ? 0 : image_format(data.meta.format).planes.size());
  case VX_IMAGE_SPACE:
    return asked.give(data.color_space());
  case VX_IMAGE_RANGE:
    return asked.give(data.range);
  case VX_IMAGE_MEMORY_TYPE:
    return asked.give(data.handle_type);
  case VX_IMAGE_IS_UNIFORM:
    return asked.give<vx_bool>(data.is_constant);
  case VX_IMAGE_UNIFORM_VALUE:
    if (!data.is_constant)
      refuse(VX_ERROR_NOT_SUPPORTED, "the image is not uniform");
    return asked.give(data.uniform_value);
  case VX_ARRAY_NUMITEMS:
    return asked.give(item_count(data));
  case VX_ARRAY_ITEMSIZE:
    return asked.give<vx_size>(data.meta.item_type == VX_TYPE_INVALID
                                   ? 0
                                   : size_of_type(*data.context, data.meta.item_type));
  case VX_LUT_SIZE:
  case VX_DISTRIBUTION_SIZE:
  case VX_MATRIX_SIZE:
  case VX_CONVOLUTION_SIZE:
    return asked.give(data.views[0].block->size);
  case VX_DISTRIBUTION_DIMENSIONS:
    return asked.give<vx_size>(1);
  case VX_DISTRIBUTION_WINDOW: // It is zero if the bins are not equally wide.
    return asked.give(static_cast<vx_uint32>(
        data.meta.range % data.meta.count ? 0 : data.meta.range / data.meta.count));
  case VX_MATRIX_ORIGIN:
    return asked.give(data.origin);
  case VX_MATRIX_PATTERN:
    return asked.give(data.pattern);
  case VX_CONVOLUTION_SCALE:
    return asked.give(data.scale);
  default:
    exchange_attribute(data.meta, asked, false);
  }
}

void set_attribute(Data &data, const Attribute &given) {
  const auto take_between = [&](vx_enum first, vx_enum last) {
    const auto value = given.take<vx_enum>();
    if (value < first || value > last)
      refuse(VX_ERROR_INVALID_VALUE, "the attribute cannot be ", value);
    return value;
  };
  if (static_cast<vx_enum>(VX_TYPE(given.id)) != data.type)
    given.unknown();
  switch (given.id) {
  case VX_IMAGE_SPACE:
    data.space = take_between(VX_COLOR_SPACE_NONE, VX_COLOR_SPACE_BT709);
    return;
  case VX_IMAGE_RANGE:
    data.range = take_between(VX_CHANNEL_RANGE_FULL, VX_CHANNEL_RANGE_RESTRICTED);
    return;
  case VX_CONVOLUTION_SCALE:
    if (!std::has_single_bit(given.take<vx_uint32>()))
      refuse(VX_ERROR_INVALID_VALUE, "the scale must be a power of two");
    data.scale = given.take<vx_uint32>();
    return;
  }
  given.unknown();
}

} // namespace
} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

#define KB_DEFINE_QUERY(Name, name)                                                                \
  vx_status vxQuery##Name(vx_##name name, vx_enum attribute, void *value, vx_size size) {          \
    return guarded(__func__, name,                                                                 \
                   [&](Data &data) { query_data(data, {attribute, value, size}); });               \
  }
KB_DEFINE_QUERY(Array, array)
KB_DEFINE_QUERY(Convolution, convolution)
KB_DEFINE_QUERY(Delay, delay)
KB_DEFINE_QUERY(Distribution, distribution)
KB_DEFINE_QUERY(Image, image)
KB_DEFINE_QUERY(LUT, lut)
KB_DEFINE_QUERY(Matrix, matrix)
KB_DEFINE_QUERY(ObjectArray, object_array)
KB_DEFINE_QUERY(Pyramid, pyramid)
KB_DEFINE_QUERY(Remap, remap)
KB_DEFINE_QUERY(Scalar, scalar)
KB_DEFINE_QUERY(Tensor, tensor)
KB_DEFINE_QUERY(Threshold, threshold)
#undef KB_DEFINE_QUERY

#define KB_DEFINE_SET(Name, name)                                                                  \
  vx_status vxSet##Name##Attribute(vx_##name name, vx_enum attribute, const void *value,           \
                                   vx_size size) {                                                 \
    return guarded(__func__, name,                                                                 \
                   [&](Data &data) { set_attribute(data, {attribute, value, size}); });            \
  }
KB_DEFINE_SET(Convolution, convolution)
KB_DEFINE_SET(Image, image)
KB_DEFINE_SET(Threshold, threshold)
#undef KB_DEFINE_SET

#define KB_DEFINE_UNMAP(Name, name)                                                                \
  vx_status vxUnmap##Name(vx_##name name, vx_map_id id) {                                          \
    return guarded(__func__, name, [&](Data &data) { data.unmap(id); });                           \
  }
KB_DEFINE_UNMAP(ArrayRange, array)
KB_DEFINE_UNMAP(Distribution, distribution)
KB_DEFINE_UNMAP(ImagePatch, image)
KB_DEFINE_UNMAP(LUT, lut)
KB_DEFINE_UNMAP(RemapPatch, remap)
KB_DEFINE_UNMAP(TensorPatch, tensor)
#undef KB_DEFINE_UNMAP
