// Tensors, their views, and images of their planes.
#include "openvx/data/data.hpp"

namespace kernelbind::openvx {
namespace {

Meta tensor_meta(size_t rank, const vx_size *dims, vx_enum type, vx_int8 fixed_point_position) {
  if (rank == 0 || rank > max_tensor_rank)
    refuse(VX_ERROR_INVALID_DIMENSION, "a tensor has 1 to ", max_tensor_rank, " dimensions, not ",
           rank);
  return {.type = VX_TYPE_TENSOR,
          .item_type = type,
          .dims = dims ? Sizes(dims, dims + rank) : Sizes(rank),
          .fixed_point_position = fixed_point_position};
}

View box_of(const Data &tensor, size_t rank, const vx_size *start, const vx_size *end) {
  if (tensor.views.empty())
    refuse(VX_ERROR_INVALID_PARAMETERS, "the tensor has no size yet");
  if (rank != tensor.meta.dims.size())
    refuse(VX_ERROR_INVALID_PARAMETERS, "the tensor has ", tensor.meta.dims.size(),
           " dimensions, not ", rank);
  View view = tensor.views[0];
  for (size_t index = 0; index < rank; ++index)
    view =
        view.part(index + 1, start ? start[index] : 0, end ? end[index] : tensor.meta.dims[index]);
  return view;
}

void check_has_views(const Data &tensor) {
  if (!is_complete(tensor.declared))
    refuse(VX_ERROR_INVALID_PARAMETERS,
           "a virtual tensor has parts only if it is made with its size and type");
}

DataPointer images_of(Data &tensor, const vx_rectangle_t &region, size_t count, size_t step,
                      vx_df_image format) {
  check_has_views(tensor);
  if (tensor.meta.dims.size() != 3)
    refuse(VX_ERROR_INVALID_DIMENSION, "the tensor must have three dimensions");
  const View area =
      tensor.views[0].part(1, region.start_x, region.end_x).part(2, region.start_y, region.end_y);
  const std::vector<PlaneFormat> &planes = image_format(format).planes;
  if (planes.size() != 1 || planes[0].bytes != area.extent[0])
    refuse(VX_ERROR_INVALID_FORMAT, "a pixel of ", format_name(format),
           " is not one element of the tensor");
  if (count > max_items || (count > 1 && step == 0))
    refuse(VX_ERROR_INVALID_PARAMETERS, "there can be at most ", max_items,
           " images, each of another plane");
  DataPointer array = make_data(
      *tensor.context, {.type = VX_TYPE_OBJECT_ARRAY, .item_type = VX_TYPE_IMAGE, .count = count},
      tensor.scope);
  const Meta image{.type = VX_TYPE_IMAGE,
                   .width = region.end_x - region.start_x,
                   .height = region.end_y - region.start_y,
                   .format = format};
  for (size_t index = 0; index < count; ++index)
    hold(*array, make_part(tensor, image, {area.part(3, index * step, index * step + 1)}));
  return array;
}

} // namespace
} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_tensor vxCreateTensor(vx_context context, vx_size rank, const vx_size *dims, vx_enum type,
                         vx_int8 fixed_point_position) {
  return produce<vx_tensor>(__func__, context, [&](Context &found) {
    return make_data(found, tensor_meta(rank, dims, type, fixed_point_position));
  });
}

vx_tensor vxCreateVirtualTensor(vx_graph graph, vx_size rank, const vx_size *dims, vx_enum type,
                                vx_int8 fixed_point_position) {
  return produce<vx_tensor>(__func__, graph, [&](Object &found) {
    return make_data(*found.context, tensor_meta(rank, dims, type, fixed_point_position),
                     found.handle);
  });
}

vx_tensor vxCreateTensorFromView(vx_tensor whole, vx_size rank, const vx_size *start,
                                 const vx_size *end) {
  return produce<vx_tensor>(__func__, whole, [&](Data &tensor) {
    check_has_views(tensor);
    const View view = box_of(tensor, rank, start, end);
    Meta meta = tensor.meta;
    meta.dims.assign(view.extent.begin() + 1, view.extent.end());
    return make_part(tensor, meta, {view});
  });
}

vx_tensor vxCreateTensorFromHandle(vx_context context, vx_size rank, const vx_size *dims,
                                   vx_enum type, vx_int8 fixed_point_position,
                                   const vx_size *strides, void *data, vx_enum memory_type) {
  return produce<vx_tensor>(__func__, context, [&](Context &found) {
    const Meta meta = tensor_meta(rank, dims, type, fixed_point_position);
    required(strides, "the pointer to the strides");
    return make_on_handles(found, meta, memory_type, &data, {Sizes(strides, strides + rank)});
  });
}

vx_status vxSwapTensorHandle(vx_tensor tensor, void *data, void **old_data) {
  return guarded(__func__, tensor, [&](Data &found) { swap_handles(found, &data, old_data, 1); });
}

vx_object_array vxCreateImageObjectArrayFromTensor(vx_tensor tensor, const vx_rectangle_t *region,
                                                   vx_size count, vx_size step,
                                                   vx_df_image format) {
  return produce<vx_object_array>(__func__, tensor, [&](Data &found) {
    return images_of(found, required(region, "the rectangle"), count, step, format);
  });
}

vx_status vxCopyTensorPatch(vx_tensor tensor, vx_size rank, const vx_size *start,
                            const vx_size *end, const vx_size *strides, void *data, vx_enum usage,
                            vx_enum memory_type) {
  return guarded(__func__, tensor, [&](Data &found) {
    found.check_reachable();
    const View view = box_of(found, rank, start, end);
    required(strides, "the pointer to the strides");
    found.copy(view, data, Sizes(strides, strides + rank), usage, memory_type);
  });
}

vx_status vxMapTensorPatch(vx_tensor tensor, vx_size rank, const vx_size *start, const vx_size *end,
                           vx_map_id *id, vx_size *strides, void **data, vx_enum usage,
                           vx_enum memory_type) {
  return guarded(__func__, tensor, [&](Data &found) {
    found.check_reachable();
    required(strides, "the pointer to the strides");
    const Sizes mapped = found.map(box_of(found, rank, start, end), id, data, usage, memory_type);
    std::copy(mapped.begin(), mapped.end(), strides);
  });
}
