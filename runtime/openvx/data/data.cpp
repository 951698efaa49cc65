#include "openvx/data/data.hpp"

#include <algorithm>
#include <cmath>

namespace kernelbind::openvx {
namespace {

std::string describe_data(const Meta &meta) {
  switch (meta.type) {
  case VX_TYPE_IMAGE:
  case VX_TYPE_PYRAMID:
    return concat(meta.width, 'x', meta.height, ' ', format_name(meta.format));
  case VX_TYPE_TENSOR:
    return concat(joined(meta.dims, "x"), " of ", type_name(meta.item_type), " with ",
                  +meta.fixed_point_position, " fraction bits");
  case VX_TYPE_SCALAR:
    return concat("of ", type_name(meta.item_type));
  default:
    return concat(meta.width ? concat(meta.width, 'x', meta.height) : concat(meta.count), " of ",
                  type_name(meta.item_type));
  }
}

/// Gives a complete object its views, and a pyramid's levels their sizes.
void lay_out(Data &data) {
  const bool is_large = data.type == VX_TYPE_IMAGE || data.type == VX_TYPE_TENSOR;
  std::vector<View> views;
  for (const Sizes &extent : extents_of(*data.context, data.meta))
    views.emplace_back(std::make_shared<Block>(data.context->queue.get(),
                                               is_large ? Block::Home::device : Block::Home::host,
                                               extent, packed_strides(extent)));
  data.views = std::move(views);
  if (data.type != VX_TYPE_PYRAMID)
    return;
  Meta level{.type = VX_TYPE_IMAGE,
             .width = data.meta.width,
             .height = data.meta.height,
             .format = data.meta.format};
  for (size_t index = 0; index < data.items.size(); ++index) {
    data.items[index]->settle(level);
    const double scale = std::pow(double{data.meta.scale}, static_cast<double>(index + 1));
    level.width = std::max(
        1U, static_cast<vx_uint32>(std::ceil(static_cast<float>(data.meta.width * scale))));
    level.height = std::max(
        1U, static_cast<vx_uint32>(std::ceil(static_cast<float>(data.meta.height * scale))));
  }
}

void set_default_outputs(Data &threshold) {
  ThresholdValues values;
  std::memset(&values, 0, sizeof values);
  std::memset(&values.true_value, 0xff, sizeof values.true_value);
  threshold.views[0].copy(Access::overwrite, &values, threshold.views[0].block->strides);
}

Access access_for(const Data &data, vx_enum usage, vx_enum memory_type) {
  if (usage < VX_READ_ONLY || usage > VX_READ_AND_WRITE)
    refuse(VX_ERROR_INVALID_PARAMETERS, "there is no usage ", usage);
  if (memory_type != VX_MEMORY_TYPE_HOST && memory_type != VX_MEMORY_TYPE_OPENCL_BUFFER)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the memory type must be the host or an OpenCL buffer");
  if (data.is_constant && usage != VX_READ_ONLY)
    refuse(VX_ERROR_NOT_SUPPORTED, "the object can only be read");
  return usage == VX_READ_ONLY    ? Access::read
         : usage == VX_WRITE_ONLY ? Access::overwrite
                                  : Access::write;
}

} // namespace

void Data::settle(const Meta &wanted) {
  Meta result = meta;
  const auto differs = [&](vx_status status) {
    refuse(status, "it is ", describe_data(meta), ", but must be ", describe_data(wanted));
  };
  const auto merge = [&](auto &own, auto given, auto open, vx_status status) {
    if (own == open)
      own = given;
    else if (given != open && given != own)
      differs(status);
  };
  if (wanted.type != type)
    refuse(VX_ERROR_INVALID_TYPE, "it is ", type_name(type), ", but must be ",
           type_name(wanted.type));
  if (meta.item_type == VX_TYPE_INVALID)
    result.fixed_point_position = wanted.fixed_point_position;
  for (const auto format : {&Meta::format, &Meta::output_format})
    merge(result.*format, wanted.*format, vx_df_image{VX_DF_IMAGE_VIRT}, VX_ERROR_INVALID_FORMAT);
  merge(result.item_type, wanted.item_type, VX_TYPE_INVALID, VX_ERROR_INVALID_TYPE);
  if (result.fixed_point_position != wanted.fixed_point_position)
    differs(VX_ERROR_INVALID_TYPE);
  for (const auto size :
       {&Meta::width, &Meta::height, &Meta::source_width, &Meta::source_height, &Meta::range})
    merge(result.*size, wanted.*size, 0U, VX_ERROR_INVALID_DIMENSION);
  if (type != VX_TYPE_ARRAY || meta.count < wanted.count)
    merge(result.count, wanted.count, 0U, VX_ERROR_INVALID_DIMENSION);
  if (meta.dims.size() != wanted.dims.size())
    differs(VX_ERROR_INVALID_DIMENSION);
  for (size_t index = 0; index < meta.dims.size(); ++index)
    merge(result.dims[index], wanted.dims[index], 0U, VX_ERROR_INVALID_DIMENSION);
  if (meta.scale != wanted.scale || meta.offset != wanted.offset)
    refuse(VX_ERROR_INVALID_VALUE, "its scale or offset is not the one that the kernel needs");

  if (!is_complete(result))
    refuse(result.width > 0 && result.height > 0 ? VX_ERROR_INVALID_FORMAT
                                                 : VX_ERROR_INVALID_DIMENSION,
           "it is virtual, and the kernel does not decide all that it leaves open: ",
           describe_data(result));
  if (result == meta)
    return;
  check_meta(*context, result);
  meta = result;
  lay_out(*this);
}

void Data::reopen() {
  if (!scope || is_complete(declared))
    return;
  // A level of a pyramid that was given its size keeps it.
  if (const DataPointer pyramid = holder.lock(); pyramid && is_complete(pyramid->declared))
    return;
  meta = declared;
  views.clear();
  valid.reset();
  for (const DataPointer &item : items)
    item->reopen();
}

void Data::check_reachable() const {
  if (scope && (context->running_callbacks == 0 || views.empty()))
    refuse(VX_ERROR_OPTIMIZED_AWAY, "only a node can reach the contents of a virtual object");
}

void Data::copy(const View &view, void *data, const Sizes &strides, vx_enum usage,
                vx_enum memory_type) const {
  const Access access = access_for(*this, usage, memory_type);
  if (access == Access::write)
    refuse(VX_ERROR_INVALID_PARAMETERS, "a copy either reads or writes");
  if (!data)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the pointer to the data is null");
  Sizes theirs = packed_strides(view.extent);
  for (size_t index = 1, least = 1; index <= strides.size(); ++index) {
    least += theirs[index - 1] * (view.extent[index - 1] - 1);
    theirs[index] = view.extent[index] > 1 ? strides[index - 1] : least;
    if (theirs[index] < least || theirs[index] > PTRDIFF_MAX)
      refuse(VX_ERROR_INVALID_PARAMETERS, "a stride is ", static_cast<ptrdiff_t>(theirs[index]),
             " bytes, but must be at least ", least);
  }
  if (memory_type == VX_MEMORY_TYPE_HOST)
    return view.copy(access, data, theirs);
  view.block->reread_handle();
  view.copy(access, static_cast<cl_mem>(data), theirs);
  view.block->update_handle();
}

Sizes Data::map(const View &view, vx_map_id *id, void **data, vx_enum usage, vx_enum memory_type) {
  const Access access = access_for(*this, usage, memory_type);
  required(id, "the pointer to the map's id");
  required(data, "the pointer to the data");
  Mapping mapping;
  Sizes strides = view.block->strides;
  if (memory_type == VX_MEMORY_TYPE_HOST) {
    mapping.host = view.block->on_host(view.of_block(access));
    *data = mapping.host.get() + view.offset();
  } else {
    view.block->reread_handle();
    *data = mapping.buffer.emplace(view, access, false).get();
    strides = mapping.buffer->strides();
  }
  mappings.emplace(*id = ++last_mapping, std::move(mapping));
  return {strides.begin() + 1, strides.end()};
}

void Data::unmap(vx_map_id id) {
  const auto entry = mappings.extract(id);
  if (!entry)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the object has no map with the id ", id);
  if (!entry.mapped().buffer)
    return;
  entry.mapped().buffer->write_back();
  for (const View &view : views)
    view.block->update_handle();
}

void Data::read(void *data) const {
  views[0].copy(Access::read, data, packed_strides(views[0].extent));
}

DataPointer make_data(Context &context, const Meta &meta, vx_reference graph) {
  check_meta(context, meta);
  const bool may_be_open = meta.type == VX_TYPE_IMAGE || meta.type == VX_TYPE_PYRAMID ||
                           meta.type == VX_TYPE_TENSOR || meta.type == VX_TYPE_ARRAY ||
                           meta.type == VX_TYPE_SCALAR;
  if (!is_complete(meta) && !(graph && may_be_open))
    refuse(VX_ERROR_INVALID_PARAMETERS, type_name(meta.type), " cannot be ", describe_data(meta));
  auto data = std::make_shared<Data>(context, meta, graph);
  for (size_t level = 0; meta.type == VX_TYPE_PYRAMID && level < meta.count; ++level)
    hold(*data, std::make_shared<Data>(context, Meta{.type = VX_TYPE_IMAGE}, graph));
  if (is_complete(meta))
    lay_out(*data);
  if (meta.type == VX_TYPE_THRESHOLD)
    set_default_outputs(*data);
  return data;
}

DataPointer make_like(const Data &model, vx_reference graph) {
  DataPointer data = make_data(*model.context, model.meta, graph);
  data->space = model.space;
  data->range = model.range;
  if (model.type == VX_TYPE_OBJECT_ARRAY)
    for (const DataPointer &item : model.items)
      hold(*data, make_like(*item, graph));
  return data;
}

DataPointer make_part(Data &whole, const Meta &meta, std::vector<View> views) {
  check_meta(*whole.context, meta);
  auto part = std::make_shared<Data>(*whole.context, meta, whole.scope);
  part->views = std::move(views);
  part->wholes = whole.wholes;
  part->wholes.push_back(shared(whole));
  part->handle_type = whole.handle_type;
  part->is_constant = whole.is_constant;
  part->uniform_value = whole.uniform_value;
  part->range = whole.range;
  return part;
}

DataPointer make_on_handles(Context &context, const Meta &meta, vx_enum memory_type,
                            void *const *handles, const std::vector<Sizes> &strides) {
  DataPointer data = make_data(context, meta);
  access_for(*data, VX_READ_ONLY, memory_type);
  data->handle_type = memory_type;
  const size_t number =
      size_of_type(context, meta.type == VX_TYPE_IMAGE ? image_format(meta.format).channel_type
                                                       : meta.item_type);
  for (size_t plane = 0; plane < data->views.size(); ++plane) {
    const Sizes extent = data->views[plane].extent;
    Sizes steps = strides[plane];
    if (steps[0] != extent[0])
      refuse(VX_ERROR_INVALID_PARAMETERS, "the first stride must be the ", extent[0],
             " bytes of an element");
    if (std::ranges::any_of(steps, [&](size_t step) { return step % number != 0; }))
      refuse(VX_ERROR_INVALID_PARAMETERS, "each stride must be a multiple of ", number, " bytes");
    steps.insert(steps.begin(), 1);
    // The stride of a single row may be anything, but kernels take it for the row's room.
    for (size_t index = 2; index < steps.size(); ++index)
      if (const size_t room = steps[index - 1] * extent[index - 1];
          extent[index] == 1 && (steps[index] < room || steps[index] > INT32_MAX))
        steps[index] = room;
    const auto home =
        memory_type == VX_MEMORY_TYPE_HOST ? Block::Home::host_handle : Block::Home::buffer_handle;
    data->views[plane] = View(std::make_shared<Block>(context.queue.get(), home, extent, steps));
  }
  swap_handles(*data, handles, nullptr, data->views.size());
  return data;
}

void swap_handles(Data &data, void *const *handles, void **old_handles, size_t count) {
  if (data.handle_type == VX_MEMORY_TYPE_NONE || !data.wholes.empty())
    refuse(VX_ERROR_INVALID_PARAMETERS, "the object was not made from a handle");
  if (count != data.views.size())
    refuse(VX_ERROR_INVALID_PARAMETERS, "the object has ", data.views.size(), " planes, not ",
           count);
  for (size_t plane = 0; plane < count; ++plane) {
    void *const handle = handles ? handles[plane] : nullptr;
    data.views[plane].block->check_handle(handle);
    if (handle && std::count(handles, handles + plane, handle) > 0)
      refuse(VX_ERROR_INVALID_PARAMETERS, "two planes have the same memory");
  }
  ++data.context->handle_swaps;
  for (size_t plane = 0; plane < count; ++plane) {
    Block &block = *data.views[plane].block;
    void *const old = block.handle();
    block.set_handle(handles ? handles[plane] : nullptr);
    if (old_handles)
      old_handles[plane] = old;
  }
}

void hold(Data &holder, DataPointer item) {
  item->holder = shared(holder);
  holder.items.push_back(std::move(item));
}

bool is_data_type(vx_enum type) {
  return (type >= VX_TYPE_DELAY && type <= VX_TYPE_REMAP) || type == VX_TYPE_OBJECT_ARRAY ||
         type == VX_TYPE_TENSOR;
}

Data &find_data(const Context &context, vx_reference reference) {
  const Found found = find(context, reference);
  if (!is_data_type(found.object.type))
    refuse(VX_ERROR_INVALID_TYPE, type_name(found.object.type), " is not a data object");
  return found;
}

} // namespace kernelbind::openvx
