// From a node's arguments to those of built-ins.
#pragma once

#include "openvx/function.hpp"
#include "vision.kb.h"

#include <tuple>

namespace kernelbind::openvx {

/// A plane as built-ins take it: its offset and pitch count elements.
struct Pixels {
  cl_mem buffer = nullptr;
  int offset = 0, pitch = 0;
};

struct Extent {
  int width, height;
};

inline Extent extent_of(const Meta &image) {
  return {static_cast<int>(image.width), static_cast<int>(image.height)};
}

inline bool is_u8(const Call &call, unsigned index) {
  return call.meta(index).format == VX_DF_IMAGE_U8;
}

/// Refuses a plane that does not hold whole elements of `size` bytes.
Pixels in_elements(Plane plane, cl_uint size);

Pixels pixels_of(Call &call, unsigned index, unsigned plane = 0);

/// The valid region of argument 0: its left and top, its size, which is refused if it is empty, and
/// the same part of any image.
std::tuple<int, int> valid_origin(const Call &call);
Extent valid_extent(const Call &call);
Pixels valid_pixels(Call &call, unsigned index);

/// `input`, or a copy in the scratch buffer `slot` if its buffer is `written`. Built-ins refuse to
/// write a buffer that they read, but two images may be regions of one.
Pixels apart_from(Call &call, Pixels input, cl_mem written, unsigned slot = 0);

/// A built-in's `border`. An undefined border repeats the edge.
int border_value(const Call &call);

/// Refuses with the reason of an OpenCL function's failure.
void check_enqueued(cl_int status);

inline auto spread(Pixels pixels) { return std::tuple(pixels.buffer, pixels.offset, pixels.pitch); }
inline auto spread(Extent extent) { return std::tuple(extent.width, extent.height); }
template <class... Values>
auto spread(std::tuple<Values...> values) {
  return values;
}
auto spread(auto value) { return std::tuple(value); }

inline kb_range range_of(Extent extent) {
  return kb_range2(static_cast<size_t>(extent.width), static_cast<size_t>(extent.height));
}
inline kb_range range_of(kb_range range) { return range; }

/// Calls a built-in's wrapper. Pixels, an Extent or a tuple stand for their members.
void enqueue_builtin(const Call &call, auto wrapper, auto range, auto... arguments) {
  kb_launch how{};
  how.queue = call.queue();
  how.global = range_of(range);
  if (std::apply(wrapper, std::tuple_cat(std::tuple(&how), spread(arguments)...)) != CL_SUCCESS)
    refuse(VX_FAILURE, kb_last_error());
}

/// Calls a built-in whose parameters start with the planes of argument 0 and of argument `output`.
void enqueue_unary(Call &call, auto wrapper, unsigned output, auto... arguments) {
  const Pixels input = pixels_of(call, 0), result = pixels_of(call, output);
  enqueue_builtin(call, wrapper, extent_of(call.meta(output)),
                  apart_from(call, input, result.buffer), result, arguments...);
}

} // namespace kernelbind::openvx
