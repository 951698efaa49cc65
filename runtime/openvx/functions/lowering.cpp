#include "openvx/functions/lowering.hpp"

namespace kernelbind::openvx {

Pixels in_elements(Plane plane, cl_uint size) {
  if (plane.offset % size != 0 || plane.pitch % size != 0)
    refuse(VX_ERROR_INVALID_PARAMETERS, "a row does not start at a multiple of ", size, " bytes");
  return {plane.buffer, static_cast<int>(plane.offset / size),
          static_cast<int>(plane.pitch / size)};
}

Pixels pixels_of(Call &call, unsigned index, unsigned plane) {
  const vx_df_image format = call.meta(index).format;
  return in_elements(call.plane(index, plane),
                     format == VX_DF_IMAGE_S16 || format == VX_DF_IMAGE_U16 ? 2 : 1);
}

std::tuple<int, int> valid_origin(const Call &call) {
  const vx_rectangle_t valid = call.valid_region(0);
  return {static_cast<int>(valid.start_x), static_cast<int>(valid.start_y)};
}

Extent valid_extent(const Call &call) {
  const vx_rectangle_t valid = call.valid_region(0);
  if (valid.end_x <= valid.start_x || valid.end_y <= valid.start_y)
    refuse(VX_ERROR_INVALID_DIMENSION, "the input has no valid pixel");
  return {static_cast<int>(valid.end_x - valid.start_x),
          static_cast<int>(valid.end_y - valid.start_y)};
}

Pixels valid_pixels(Call &call, unsigned index) {
  const auto [left, top] = valid_origin(call);
  Pixels pixels = pixels_of(call, index);
  pixels.offset += top * pixels.pitch + left;
  return pixels;
}

Pixels apart_from(Call &call, Pixels input, cl_mem written, unsigned slot) {
  if (input.buffer != written)
    return input;
  size_t size = 0;
  check_enqueued(clGetMemObjectInfo(written, CL_MEM_SIZE, sizeof size, &size, nullptr));
  input.buffer = call.scratch(slot, size);
  check_enqueued(
      clEnqueueCopyBuffer(call.queue(), written, input.buffer, 0, 0, size, 0, nullptr, nullptr));
  return input;
}

int border_value(const Call &call) {
  const vx_border_t border = call.border();
  return border.mode == VX_BORDER_CONSTANT ? border.constant_value.U8 : -1;
}

void check_enqueued(cl_int status) {
  if (status != CL_SUCCESS)
    refuse(VX_FAILURE, "a copy on the device failed with ", kb_status_name(status));
}

} // namespace kernelbind::openvx
