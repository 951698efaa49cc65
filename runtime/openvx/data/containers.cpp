// The objects that hold objects: object arrays, pyramids and delays.
#include "openvx/data/data.hpp"

namespace kernelbind::openvx {
namespace {

template <class Handle>
Handle create_container(const char *function, auto owner, vx_reference model, size_t count) {
  return produce<Handle>(function, owner, [&](Object &found) {
    const Data &item = find_data(*found.context, model);
    const vx_enum type = type_of<Handle>;
    if (item.type == VX_TYPE_DELAY ||
        (type == VX_TYPE_OBJECT_ARRAY && item.type == VX_TYPE_OBJECT_ARRAY))
      refuse(VX_ERROR_INVALID_TYPE, type_name(type), " cannot hold ", type_name(item.type));
    if (count > max_items)
      refuse(VX_ERROR_NO_RESOURCES, type_name(type), " holds at most ", max_items, " objects");
    const vx_reference graph = found.type == VX_TYPE_GRAPH ? found.handle : nullptr;
    DataPointer container =
        make_data(*found.context, {.type = type, .item_type = item.type, .count = count}, graph);
    while (container->items.size() < count)
      hold(*container, make_like(item, graph));
    return container;
  });
}

DataPointer item_at(const Data &container, int64_t index) {
  if (index < 0 || static_cast<size_t>(index) >= container.items.size())
    refuse(VX_ERROR_INVALID_PARAMETERS, "the index is out of range, as there are ",
           container.items.size(), " objects");
  return container.items[static_cast<size_t>(index)];
}

} // namespace
} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_object_array vxCreateObjectArray(vx_context context, vx_reference model, vx_size count) {
  return create_container<vx_object_array>(__func__, context, model, count);
}

vx_object_array vxCreateVirtualObjectArray(vx_graph graph, vx_reference model, vx_size count) {
  return create_container<vx_object_array>(__func__, graph, model, count);
}

vx_reference vxGetObjectArrayItem(vx_object_array object_array, vx_uint32 index) {
  return produce<vx_reference>(__func__, object_array,
                               [&](Data &array) { return item_at(array, index); });
}

vx_pyramid vxCreatePyramid(vx_context context, vx_size levels, vx_float32 scale, vx_uint32 width,
                           vx_uint32 height, vx_df_image format) {
  return create_data<vx_pyramid>(
      __func__, context,
      {.width = width, .height = height, .format = format, .count = levels, .scale = scale});
}

vx_pyramid vxCreateVirtualPyramid(vx_graph graph, vx_size levels, vx_float32 scale, vx_uint32 width,
                                  vx_uint32 height, vx_df_image format) {
  return create_data<vx_pyramid>(
      __func__, graph,
      {.width = width, .height = height, .format = format, .count = levels, .scale = scale});
}

vx_image vxGetPyramidLevel(vx_pyramid pyramid, vx_uint32 level) {
  return produce<vx_image>(__func__, pyramid, [&](Data &found) { return item_at(found, level); });
}

vx_delay vxCreateDelay(vx_context context, vx_reference model, vx_size slots) {
  return create_container<vx_delay>(__func__, context, model, slots);
}

vx_reference vxGetReferenceFromDelay(vx_delay delay, vx_int32 age) {
  vx_reference slot = nullptr;
  const vx_status status =
      guarded(__func__, delay, [&](Data &found) { slot = item_at(found, -int64_t{age})->handle; });
  return slot ? slot : failure(delay, status);
}
