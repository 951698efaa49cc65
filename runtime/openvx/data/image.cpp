// Images, and remaps, whose patches are addressed in the same way.
#include "openvx/data/data.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

Meta image_meta(vx_uint32 width, vx_uint32 height, vx_df_image format) {
  return {.type = VX_TYPE_IMAGE, .width = width, .height = height, .format = format};
}

void check_inside(const Data &image, const vx_rectangle_t &region) {
  if (region.start_x > region.end_x || region.start_y > region.end_y ||
      region.end_x > image.meta.width || region.end_y > image.meta.height)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the rectangle from (", region.start_x, ", ",
           region.start_y, ") to (", region.end_x, ", ", region.end_y, ") does not lie within ",
           image.meta.width, 'x', image.meta.height);
}

View patch_of(const Data &image, const vx_rectangle_t *given, size_t plane) {
  const vx_rectangle_t &region = required(given, "the rectangle");
  check_inside(image, region);
  if (plane >= image.views.size())
    refuse(VX_ERROR_INVALID_PARAMETERS, "there is no plane ", plane);
  const View &whole = image.views[plane];
  const size_t step_x = image.meta.width / whole.extent[1],
               step_y = image.meta.height / whole.extent[2];
  return whole.part(1, region.start_x / step_x, region.end_x / step_x)
      .part(2, region.start_y / step_y, region.end_y / step_y);
}

void check_has_parts(const Data &image) {
  if (image.scope && !is_complete(image.declared))
    refuse(VX_ERROR_INVALID_PARAMETERS,
           "a virtual image has parts only if it is made with its size and format");
}

void fill_image(const Data &image, const vx_pixel_value_t &value) {
  const vx_uint8 y = value.YUV[0], u = value.YUV[1], v = value.YUV[2];
  const auto fill = [&](size_t plane, std::initializer_list<vx_uint8> bytes) {
    image.views[plane].fill(bytes.begin(), bytes.size());
  };
  switch (image.meta.format) {
  case VX_DF_IMAGE_YUYV:
    return fill(0, {y, u, y, v});
  case VX_DF_IMAGE_UYVY:
    return fill(0, {u, y, v, y});
  case VX_DF_IMAGE_NV12:
    fill(0, {y});
    return fill(1, {u, v});
  case VX_DF_IMAGE_NV21:
    fill(0, {y});
    return fill(1, {v, u});
  default:
    for (size_t plane = 0; plane < image.views.size(); ++plane)
      image.views[plane].fill(value.reserved + plane, image.views[plane].extent[0]);
  }
}

DataPointer region_of(Data &whole, const vx_rectangle_t &region) {
  check_has_parts(whole);
  const ImageFormat &format = image_format(whole.meta.format);
  if (region.start_x % format.multiple_x != 0 || region.start_y % format.multiple_y != 0)
    refuse(VX_ERROR_INVALID_PARAMETERS, "a region of a ", format_name(format.code),
           " image cannot start between pixels that share their colour");
  std::vector<View> views;
  for (size_t plane = 0; plane < whole.views.size(); ++plane)
    views.push_back(patch_of(whole, &region, plane));
  DataPointer part = make_part(
      whole, image_meta(region.end_x - region.start_x, region.end_y - region.start_y, format.code),
      views);
  part->space = whole.space;
  const vx_rectangle_t valid = whole.valid_region();
  const auto x = [&](vx_uint32 at) {
    return std::clamp(at, region.start_x, region.end_x) - region.start_x;
  };
  const auto y = [&](vx_uint32 at) {
    return std::clamp(at, region.start_y, region.end_y) - region.start_y;
  };
  part->valid = {x(valid.start_x), y(valid.start_y), x(valid.end_x), y(valid.end_y)};
  return part;
}

DataPointer channel_of(Data &whole, vx_enum channel) {
  check_has_parts(whole);
  const size_t plane = static_cast<size_t>(channel) - VX_CHANNEL_Y;
  if (whole.views.size() == 1 || plane >= whole.views.size() || whole.views[plane].extent[0] != 1)
    refuse(VX_ERROR_INVALID_PARAMETERS, "that channel of a ", format_name(whole.meta.format),
           " image is not a plane of its own");
  const PlaneFormat &format = image_format(whole.meta.format).planes[plane];
  DataPointer part = make_part(whole,
                               image_meta(whole.meta.width / format.step_x,
                                          whole.meta.height / format.step_y, VX_DF_IMAGE_U8),
                               {whole.views[plane]});
  part->uniform_value.U8 = whole.uniform_value.YUV[plane];
  return part;
}

Sizes strides_of(const vx_imagepatch_addressing_t &layout) {
  if (layout.stride_x < 0 || layout.stride_y < 0)
    refuse(VX_ERROR_INVALID_PARAMETERS, "a stride is negative");
  return {static_cast<size_t>(layout.stride_x), static_cast<size_t>(layout.stride_y)};
}

View remap_patch(const Data &remap, const vx_rectangle_t *region, vx_enum type) {
  remap.check_reachable();
  if (type != VX_TYPE_COORDINATES2DF)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the type must be VX_TYPE_COORDINATES2DF");
  return patch_of(remap, region, 0);
}

} // namespace

void Data::set_valid_region(const vx_rectangle_t &region) {
  const vx_uint32 right = std::min(region.end_x, meta.width),
                  bottom = std::min(region.end_y, meta.height);
  valid = {std::min(region.start_x, right), std::min(region.start_y, bottom), right, bottom};
}

vx_enum Data::color_space() const {
  const bool is_grey = meta.format == VX_DF_IMAGE_VIRT || meta.format == VX_DF_IMAGE_U8 ||
                       image_format(meta.format).channel_type != VX_TYPE_UINT8;
  return space.value_or(is_grey ? VX_COLOR_SPACE_NONE : VX_COLOR_SPACE_DEFAULT);
}

} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_image vxCreateImage(vx_context context, vx_uint32 width, vx_uint32 height, vx_df_image format) {
  return create_data<vx_image>(__func__, context, image_meta(width, height, format));
}

vx_image vxCreateVirtualImage(vx_graph graph, vx_uint32 width, vx_uint32 height,
                              vx_df_image format) {
  return create_data<vx_image>(__func__, graph, image_meta(width, height, format));
}

vx_image vxCreateUniformImage(vx_context context, vx_uint32 width, vx_uint32 height,
                              vx_df_image format, const vx_pixel_value_t *value) {
  return produce<vx_image>(__func__, context, [&](Context &found) {
    DataPointer image = make_data(found, image_meta(width, height, format));
    image->uniform_value = required(value, "the value");
    image->is_constant = true;
    fill_image(*image, *value);
    return image;
  });
}

vx_image vxCreateImageFromROI(vx_image whole, const vx_rectangle_t *region) {
  return produce<vx_image>(__func__, whole, [&](Data &image) {
    return region_of(image, required(region, "the rectangle"));
  });
}

vx_image vxCreateImageFromChannel(vx_image whole, vx_enum channel) {
  return produce<vx_image>(__func__, whole,
                           [&](Data &image) { return channel_of(image, channel); });
}

vx_image vxCreateImageFromHandle(vx_context context, vx_df_image format,
                                 const vx_imagepatch_addressing_t *layouts, void *const *planes,
                                 vx_enum memory_type) {
  return produce<vx_image>(__func__, context, [&](Context &found) {
    const vx_imagepatch_addressing_t &first = required(layouts, "the layouts");
    std::vector<Sizes> strides;
    for (const auto &layout : std::span(layouts, image_format(format).planes.size()))
      strides.push_back(strides_of(layout));
    return make_on_handles(found, image_meta(first.dim_x, first.dim_y, format), memory_type, planes,
                           strides);
  });
}

vx_status vxSwapImageHandle(vx_image image, void *const *planes, void **old_planes, vx_size count) {
  return guarded(__func__, image,
                 [&](Data &data) { swap_handles(data, planes, old_planes, count); });
}

vx_status vxCopyImagePatch(vx_image image, const vx_rectangle_t *region, vx_uint32 plane,
                           const vx_imagepatch_addressing_t *layout, void *data, vx_enum usage,
                           vx_enum memory_type) {
  return guarded(__func__, image, [&](Data &found) {
    found.check_reachable();
    found.copy(patch_of(found, region, plane), data, strides_of(required(layout, "the layout")),
               usage, memory_type);
  });
}

vx_status vxMapImagePatch(vx_image image, const vx_rectangle_t *region, vx_uint32 plane,
                          vx_map_id *id, vx_imagepatch_addressing_t *layout, void **data,
                          vx_enum usage, vx_enum memory_type, vx_uint32) {
  return guarded(__func__, image, [&](Data &found) {
    found.check_reachable();
    required(layout, "the layout");
    const vx_rectangle_t all{0, 0, found.meta.width, found.meta.height},
        &patch = region ? *region : all;
    const Sizes strides = found.map(patch_of(found, &patch, plane), id, data, usage, memory_type);
    const PlaneFormat &format = image_format(found.meta.format).planes[plane];
    *layout = {.dim_x = patch.end_x - patch.start_x,
               .dim_y = patch.end_y - patch.start_y,
               .stride_x = static_cast<vx_int32>(strides[0]),
               .stride_y = static_cast<vx_int32>(strides[1]),
               .scale_x = VX_SCALE_UNITY / format.step_x,
               .scale_y = VX_SCALE_UNITY / format.step_y,
               .step_x = format.step_x,
               .step_y = static_cast<vx_uint16>(format.step_y),
               .stride_x_bits = static_cast<vx_uint16>(strides[0] * 8)};
  });
}

void *vxFormatImagePatchAddress2d(void *data, vx_uint32 x, vx_uint32 y,
                                  const vx_imagepatch_addressing_t *layout) {
  if (!data || !layout || x >= layout->dim_x || y >= layout->dim_y)
    return nullptr;
  const auto bytes = [](int64_t at, int64_t scale, int64_t stride) {
    return at * scale / VX_SCALE_UNITY * stride;
  };
  return static_cast<char *>(data) + bytes(y, layout->scale_y, layout->stride_y) +
         bytes(x, layout->scale_x, layout->stride_x);
}

void *vxFormatImagePatchAddress1d(void *data, vx_uint32 index,
                                  const vx_imagepatch_addressing_t *layout) {
  if (!layout || layout->dim_x == 0)
    return nullptr;
  return vxFormatImagePatchAddress2d(data, index % layout->dim_x, index / layout->dim_x, layout);
}

vx_status vxSetImagePixelValues(vx_image image, const vx_pixel_value_t *value) {
  return guarded(__func__, image, [&](Data &data) {
    data.check_reachable();
    if (data.is_constant)
      refuse(VX_ERROR_NOT_SUPPORTED, "a uniform image can only be read");
    for (const View &view : data.views)
      view.block->reread_handle();
    fill_image(data, required(value, "the value"));
    for (const View &view : data.views)
      view.block->update_handle();
  });
}

vx_status vxGetValidRegionImage(vx_image image, vx_rectangle_t *region) {
  return guarded(__func__, image,
                 [&](Data &data) { required(region, "the rectangle") = data.valid_region(); });
}

vx_status vxSetImageValidRectangle(vx_image image, const vx_rectangle_t *region) {
  return guarded(__func__, image, [&](Data &data) {
    if (!region)
      return data.valid.reset();
    check_inside(data, *region);
    data.valid = *region;
  });
}

vx_remap vxCreateRemap(vx_context context, vx_uint32 source_width, vx_uint32 source_height,
                       vx_uint32 width, vx_uint32 height) {
  return create_data<vx_remap>(__func__, context,
                               {.width = width,
                                .height = height,
                                .source_width = source_width,
                                .source_height = source_height});
}

vx_remap vxCreateVirtualRemap(vx_graph graph, vx_uint32 source_width, vx_uint32 source_height,
                              vx_uint32 width, vx_uint32 height) {
  return create_data<vx_remap>(__func__, graph,
                               {.width = width,
                                .height = height,
                                .source_width = source_width,
                                .source_height = source_height});
}

vx_status vxCopyRemapPatch(vx_remap remap, const vx_rectangle_t *region, vx_size pitch, void *data,
                           vx_enum type, vx_enum usage, vx_enum memory_type) {
  return guarded(__func__, remap, [&](Data &found) {
    found.copy(remap_patch(found, region, type), data, {sizeof(vx_coordinates2df_t), pitch}, usage,
               memory_type);
  });
}

vx_status vxMapRemapPatch(vx_remap remap, const vx_rectangle_t *region, vx_map_id *id,
                          vx_size *pitch, void **data, vx_enum type, vx_enum usage,
                          vx_enum memory_type) {
  return guarded(__func__, remap, [&](Data &found) {
    required(pitch, "the pointer to the pitch");
    *pitch = found.map(remap_patch(found, region, type), id, data, usage, memory_type)[1];
  });
}
