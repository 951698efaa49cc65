// Scalars, arrays, look-up tables, distributions, matrices, convolutions and thresholds.
#include "openvx/data/data.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

template <class Handle>
vx_status copy_all(const char *function, Handle handle, void *data, vx_enum usage,
                   vx_enum memory_type) {
  return guarded(function, handle, [&](Data &found) {
    found.check_reachable();
    found.copy(found.views[0], data, {}, usage, memory_type);
  });
}

template <class Handle>
vx_status map_all(const char *function, Handle handle, vx_map_id *id, void **data, vx_enum usage,
                  vx_enum memory_type) {
  return guarded(function, handle, [&](Data &found) {
    found.check_reachable();
    found.map(found.views[0], id, data, usage, memory_type);
  });
}

void check_scalar_size(const Context &context, vx_enum type, size_t size) {
  if (const size_t needed = size_of_type(context, type); size != needed)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the scalar has ", needed, " bytes, not ", size);
}

void set_item_count(const Data &array, cl_ulong count) {
  array.views[1].copy(Access::overwrite, &count, {1});
}

View items_of(const Data &array, size_t start, size_t end) {
  array.check_reachable();
  if (const size_t count = item_count(array); end > count)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the range ends at ", end, ", but the array has ", count,
           " items");
  return array.views[0].part(1, start, end);
}

Meta table_meta(vx_enum type, size_t count) {
  return {.item_type = type,
          .count = count,
          .offset = type == VX_TYPE_INT16 ? static_cast<vx_int32>(count / 2) : 0};
}

/// Sides that are too long stay too long.
Meta grid_meta(vx_enum type, size_t columns, size_t rows) {
  const auto side = [](size_t length) {
    return static_cast<vx_uint32>(std::min<size_t>(length, UINT32_MAX));
  };
  return {.type = VX_TYPE_MATRIX, .width = side(columns), .height = side(rows), .item_type = type};
}

DataPointer make_pattern(Context &context, vx_enum pattern, size_t columns, size_t rows,
                         size_t origin_x, size_t origin_y) {
  if (pattern < VX_PATTERN_BOX || pattern > VX_PATTERN_OTHER)
    refuse(VX_ERROR_INVALID_PARAMETERS, "there is no pattern ", pattern);
  DataPointer matrix = make_data(context, grid_meta(VX_TYPE_UINT8, columns, rows));
  if (origin_x >= columns || origin_y >= rows)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the origin lies outside the matrix");
  // From -1 at one edge to 1 at the other.
  const auto place = [](size_t index, size_t count) {
    return static_cast<double>(2 * index + 1) / static_cast<double>(count) - 1;
  };
  const std::shared_ptr<std::byte> cells = matrix->views[0].block->on_host(Access::overwrite);
  for (size_t row = 0; row < rows; ++row)
    for (size_t column = 0; column < columns; ++column) {
      const double x = place(column, columns), y = place(row, rows);
      const bool is_set =
          pattern == VX_PATTERN_BOX ||
          (pattern == VX_PATTERN_CROSS && (row == rows / 2 || column == columns / 2)) ||
          (pattern == VX_PATTERN_DISK && x * x + y * y <= 1);
      cells.get()[row * columns + column] = is_set ? std::byte{255} : std::byte{0};
    }
  matrix->pattern = pattern;
  matrix->is_constant = pattern != VX_PATTERN_OTHER;
  matrix->origin = {static_cast<vx_uint32>(origin_x), static_cast<vx_uint32>(origin_y)};
  return matrix;
}

/// Copies members of ThresholdValues, from the one with index `first`.
vx_status copy_threshold(const char *function, vx_threshold threshold, vx_enum type, size_t first,
                         std::initializer_list<vx_pixel_value_t *> values, vx_enum usage,
                         vx_enum memory_type) {
  return guarded(function, threshold, [&](Data &found) {
    found.check_reachable();
    if (type != VX_TYPE_INVALID && type != found.meta.item_type)
      refuse(VX_ERROR_NOT_COMPATIBLE, "the threshold is of the other type");
    for (const vx_pixel_value_t *value : values)
      required(value, "the pointer to a value");
    for (vx_pixel_value_t *value : values) {
      found.copy(found.views[0].part(1, first, first + 1), value, {}, usage, memory_type);
      ++first;
    }
  });
}

} // namespace

DataPointer make_scalar(Context &context, vx_enum type, const void *value) {
  DataPointer scalar = make_data(context, {.type = VX_TYPE_SCALAR, .item_type = type});
  if (value)
    scalar->views[0].copy(Access::overwrite, const_cast<void *>(value), {1});
  return scalar;
}

size_t item_count(const Data &array) {
  cl_ulong count = 0;
  if (!array.views.empty())
    array.views[1].copy(Access::read, &count, {1});
  return static_cast<size_t>(std::min<cl_ulong>(count, array.meta.count));
}

} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_scalar vxCreateScalar(vx_context context, vx_enum type, const void *value) {
  return produce<vx_scalar>(__func__, context,
                            [&](Context &found) { return make_scalar(found, type, value); });
}

vx_scalar vxCreateScalarWithSize(vx_context context, vx_enum type, const void *value,
                                 vx_size size) {
  return produce<vx_scalar>(__func__, context, [&](Context &found) {
    check_scalar_size(found, type, size);
    return make_scalar(found, type, value);
  });
}

vx_scalar vxCreateVirtualScalar(vx_graph graph, vx_enum type) {
  return create_data<vx_scalar>(__func__, graph, {.item_type = type});
}

vx_status vxCopyScalar(vx_scalar scalar, void *value, vx_enum usage, vx_enum memory_type) {
  return copy_all(__func__, scalar, value, usage, memory_type);
}

vx_status vxCopyScalarWithSize(vx_scalar scalar, vx_size size, void *value, vx_enum usage,
                               vx_enum memory_type) {
  return guarded(__func__, scalar, [&](Data &found) {
    found.check_reachable();
    check_scalar_size(*found.context, found.meta.item_type, size);
    found.copy(found.views[0], value, {}, usage, memory_type);
  });
}

vx_array vxCreateArray(vx_context context, vx_enum type, vx_size capacity) {
  return create_data<vx_array>(__func__, context, {.item_type = type, .count = capacity});
}

vx_array vxCreateVirtualArray(vx_graph graph, vx_enum type, vx_size capacity) {
  return create_data<vx_array>(__func__, graph, {.item_type = type, .count = capacity});
}

vx_status vxAddArrayItems(vx_array array, vx_size count, const void *data, vx_size stride) {
  return guarded(__func__, array, [&](Data &found) {
    found.check_reachable();
    const size_t first = item_count(found);
    if (count > found.meta.count - first)
      refuse(VX_FAILURE, "the array has room for only ", found.meta.count - first, " more items");
    if (count > 0)
      found.copy(found.views[0].part(1, first, first + count), const_cast<void *>(data), {stride},
                 VX_WRITE_ONLY, VX_MEMORY_TYPE_HOST);
    set_item_count(found, first + count);
  });
}

vx_status vxTruncateArray(vx_array array, vx_size count) {
  return guarded(__func__, array, [&](Data &found) {
    found.check_reachable();
    if (count > 0 && count > item_count(found))
      refuse(VX_ERROR_INVALID_PARAMETERS, "the array has only ", item_count(found), " items");
    set_item_count(found, count);
  });
}

vx_status vxCopyArrayRange(vx_array array, vx_size start, vx_size end, vx_size stride, void *data,
                           vx_enum usage, vx_enum memory_type) {
  return guarded(__func__, array, [&](Data &found) {
    found.copy(items_of(found, start, end), data, {stride}, usage, memory_type);
  });
}

vx_status vxMapArrayRange(vx_array array, vx_size start, vx_size end, vx_map_id *id,
                          vx_size *stride, void **data, vx_enum usage, vx_enum memory_type,
                          vx_uint32) {
  return guarded(__func__, array, [&](Data &found) {
    required(stride, "the pointer to the stride");
    *stride = found.map(items_of(found, start, end), id, data, usage, memory_type)[0];
  });
}

vx_lut vxCreateLUT(vx_context context, vx_enum type, vx_size count) {
  return create_data<vx_lut>(__func__, context, table_meta(type, count));
}

vx_lut vxCreateVirtualLUT(vx_graph graph, vx_enum type, vx_size count) {
  return create_data<vx_lut>(__func__, graph, table_meta(type, count));
}

vx_status vxCopyLUT(vx_lut lut, void *data, vx_enum usage, vx_enum memory_type) {
  return copy_all(__func__, lut, data, usage, memory_type);
}

vx_status vxMapLUT(vx_lut lut, vx_map_id *id, void **data, vx_enum usage, vx_enum memory_type,
                   vx_bitfield) {
  return map_all(__func__, lut, id, data, usage, memory_type);
}

vx_distribution vxCreateDistribution(vx_context context, vx_size bins, vx_int32 offset,
                                     vx_uint32 range) {
  return create_data<vx_distribution>(__func__, context,
                                      {.count = bins, .offset = offset, .range = range});
}

vx_distribution vxCreateVirtualDistribution(vx_graph graph, vx_size bins, vx_int32 offset,
                                            vx_uint32 range) {
  return create_data<vx_distribution>(__func__, graph,
                                      {.count = bins, .offset = offset, .range = range});
}

vx_status vxCopyDistribution(vx_distribution distribution, void *data, vx_enum usage,
                             vx_enum memory_type) {
  return copy_all(__func__, distribution, data, usage, memory_type);
}

vx_status vxMapDistribution(vx_distribution distribution, vx_map_id *id, void **data, vx_enum usage,
                            vx_enum memory_type, vx_bitfield) {
  return map_all(__func__, distribution, id, data, usage, memory_type);
}

vx_matrix vxCreateMatrix(vx_context context, vx_enum type, vx_size columns, vx_size rows) {
  return create_data<vx_matrix>(__func__, context, grid_meta(type, columns, rows));
}

vx_matrix vxCreateVirtualMatrix(vx_graph graph, vx_enum type, vx_size columns, vx_size rows) {
  return create_data<vx_matrix>(__func__, graph, grid_meta(type, columns, rows));
}

vx_matrix vxCreateMatrixFromPattern(vx_context context, vx_enum pattern, vx_size columns,
                                    vx_size rows) {
  return vxCreateMatrixFromPatternAndOrigin(context, pattern, columns, rows, columns / 2, rows / 2);
}

vx_matrix vxCreateMatrixFromPatternAndOrigin(vx_context context, vx_enum pattern, vx_size columns,
                                             vx_size rows, vx_size origin_x, vx_size origin_y) {
  return produce<vx_matrix>(__func__, context, [&](Context &found) {
    return make_pattern(found, pattern, columns, rows, origin_x, origin_y);
  });
}

vx_status vxCopyMatrix(vx_matrix matrix, void *data, vx_enum usage, vx_enum memory_type) {
  return copy_all(__func__, matrix, data, usage, memory_type);
}

vx_convolution vxCreateConvolution(vx_context context, vx_size columns, vx_size rows) {
  return create_data<vx_convolution>(__func__, context, grid_meta(VX_TYPE_INT16, columns, rows));
}

vx_convolution vxCreateVirtualConvolution(vx_graph graph, vx_size columns, vx_size rows) {
  return create_data<vx_convolution>(__func__, graph, grid_meta(VX_TYPE_INT16, columns, rows));
}

vx_status vxCopyConvolutionCoefficients(vx_convolution convolution, void *data, vx_enum usage,
                                        vx_enum memory_type) {
  return copy_all(__func__, convolution, data, usage, memory_type);
}

vx_threshold vxCreateThresholdForImage(vx_context context, vx_enum type, vx_df_image input,
                                       vx_df_image output) {
  return create_data<vx_threshold>(__func__, context,
                                   {.format = input, .output_format = output, .item_type = type});
}

vx_threshold vxCreateVirtualThresholdForImage(vx_graph graph, vx_enum type, vx_df_image input,
                                              vx_df_image output) {
  return create_data<vx_threshold>(__func__, graph,
                                   {.format = input, .output_format = output, .item_type = type});
}

vx_status vxCopyThresholdValue(vx_threshold threshold, vx_pixel_value_t *value, vx_enum usage,
                               vx_enum memory_type) {
  return copy_threshold(__func__, threshold, VX_THRESHOLD_TYPE_BINARY, 0, {value}, usage,
                        memory_type);
}

vx_status vxCopyThresholdRange(vx_threshold threshold, vx_pixel_value_t *lower,
                               vx_pixel_value_t *upper, vx_enum usage, vx_enum memory_type) {
  return copy_threshold(__func__, threshold, VX_THRESHOLD_TYPE_RANGE, 0, {lower, upper}, usage,
                        memory_type);
}

vx_status vxCopyThresholdOutput(vx_threshold threshold, vx_pixel_value_t *if_true,
                                vx_pixel_value_t *if_false, vx_enum usage, vx_enum memory_type) {
  return copy_threshold(__func__, threshold, VX_TYPE_INVALID, 2, {if_true, if_false}, usage,
                        memory_type);
}
