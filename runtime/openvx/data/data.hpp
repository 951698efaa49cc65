// Data objects. All kinds are one class: a description, with views of memory or with other objects.
#pragma once

#include "openvx/data/memory.hpp"
#include "openvx/objects/object.hpp"

#include <optional>

namespace kernelbind::openvx {

struct Data;
using DataPointer = std::shared_ptr<Data>;

struct Data : Object {
  struct Mapping {
    std::shared_ptr<std::byte> host;
    std::optional<ViewBuffer> buffer;
  };

  /// It has no memory yet. `graph` is null unless it is virtual.
  Data(Context &owner, const Meta &description, vx_reference graph)
      : Object(owner, description.type), meta(description), declared(description), scope(graph) {}

  /// Gives a virtual object what its writer says it is, and refuses any other difference.
  void settle(const Meta &wanted);
  /// Undoes that.
  void reopen();
  /// Calls `visit` for itself or, if it holds objects, for each of those that holds none.
  void each_leaf(auto &&visit) {
    if (items.empty())
      visit(*this);
    for (const DataPointer &item : items)
      item->each_leaf(visit);
  }

  /// Refuses an object whose contents are not for the program.
  void check_reachable() const;
  /// The bodies of the copying and the mapping functions. Strides are those of the dimensions
  /// after an element's bytes, and none means packed.
  void copy(const View &view, void *data, const Sizes &strides, vx_enum usage,
            vx_enum memory_type) const;
  Sizes map(const View &view, vx_map_id *id, void **data, vx_enum usage, vx_enum memory_type);
  void unmap(vx_map_id id);

  /// All of a packed object, on the host.
  void read(void *data) const;

  vx_enum color_space() const;
  vx_rectangle_t valid_region() const {
    return valid.value_or(vx_rectangle_t{0, 0, meta.width, meta.height});
  }
  /// Clips it to the image.
  void set_valid_region(const vx_rectangle_t &region);

  Meta meta;
  const Meta declared;
  const vx_reference scope;
  /// An image's planes, an array's items and their number, or else one. None while it is open.
  std::vector<View> views;
  std::vector<DataPointer> items; ///< Of a pyramid, an object array or a delay.
  std::weak_ptr<Data> holder;     ///< Whose item it is.
  std::map<vx_map_id, Mapping> mappings;
  vx_map_id last_mapping = 0;
  vx_enum handle_type = VX_MEMORY_TYPE_NONE;
  std::vector<std::weak_ptr<Data>> wholes; ///< The images and tensors that it is a part of.
  bool is_constant = false;

  // Of an image:
  std::optional<vx_enum> space;
  vx_enum range = VX_CHANNEL_RANGE_FULL;
  std::optional<vx_rectangle_t> valid;
  vx_pixel_value_t uniform_value{};
  // Of a convolution:
  vx_uint32 scale = 1;
  // Of a matrix:
  vx_enum pattern = VX_PATTERN_OTHER;
  vx_coordinates2d_t origin{meta.width / 2, meta.height / 2};
};

/// Checks the description, and makes the object with memory of its own.
DataPointer make_data(Context &context, const Meta &meta, vx_reference graph = nullptr);
/// Another object like `model`, with undefined contents.
DataPointer make_like(const Data &model, vx_reference graph);
/// An object on parts of another's memory.
DataPointer make_part(Data &whole, const Meta &meta, std::vector<View> views);
/// An object on the program's memory, with a handle and strides for each plane.
DataPointer make_on_handles(Context &context, const Meta &meta, vx_enum memory_type,
                            void *const *handles, const std::vector<Sizes> &strides);
void swap_handles(Data &data, void *const *handles, void **old_handles, size_t count);
DataPointer make_scalar(Context &context, vx_enum type, const void *value);
void hold(Data &holder, DataPointer item);

/// The body of a function that makes an object in a context, or a virtual one in a graph.
template <class Handle>
Handle create_data(const char *function, auto owner, Meta meta) {
  meta.type = type_of<Handle>;
  return produce<Handle>(function, owner, [&](Object &found) {
    return make_data(*found.context, meta, found.type == VX_TYPE_GRAPH ? found.handle : nullptr);
  });
}

bool is_data_type(vx_enum type);
/// Refuses any other object.
Data &find_data(const Context &context, vx_reference reference);

/// The bytes of a number or of a struct.
size_t size_of_type(const Context &context, vx_enum type);

struct PlaneFormat {
  size_t bytes;             ///< Of an element.
  vx_uint32 step_x, step_y; ///< How many pixels share one.
};
struct ImageFormat {
  vx_df_image code;
  vx_enum channel_type;
  vx_uint32 multiple_x, multiple_y; ///< Of its size.
  std::vector<PlaneFormat> planes;
};
const ImageFormat &image_format(vx_df_image code);

/// Whether nothing is left open.
bool is_complete(const Meta &meta);
/// Refuses what no object can be.
void check_meta(const Context &context, const Meta &meta);
/// The extent of each of a complete object's views.
std::vector<Sizes> extents_of(const Context &context, const Meta &meta);
/// Queries or sets an attribute that is part of the description.
void exchange_attribute(Meta &meta, const Attribute &attribute, bool sets);

size_t item_count(const Data &array);

} // namespace kernelbind::openvx
