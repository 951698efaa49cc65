// Functions of all the valid pixels of an image.
#include "openvx/functions/checks.hpp"
#include "openvx/functions/lowering.hpp"
#include "openvx/functions/table.hpp"

namespace kernelbind::openvx {
namespace {

// Scratch slots. The first is left to apart_from().
constexpr unsigned unwanted_slot = 1, counts_slot = 2;

void enqueue_histogram(Call &call) {
  const Meta &bins = call.meta(1);
  enqueue_builtin(call, vision_khronos_openvx_histogram_u8, kb_range1(1), valid_pixels(call, 0),
                  valid_extent(call), call.buffer(1), static_cast<int>(bins.count), bins.offset,
                  bins.range);
}

void enqueue_equalize(Call &call) {
  const Pixels input = valid_pixels(call, 0), output = valid_pixels(call, 1);
  enqueue_builtin(call, vision_khronos_openvx_equalize_histogram_u8, kb_range1(1),
                  apart_from(call, input, output.buffer), valid_extent(call), output);
}

void check_mean(Call &call) {
  image_among(call, 0, {VX_DF_IMAGE_U8});
  for (const unsigned output : {1U, 2U})
    if (call.has(output))
      call.output(output).item_type = VX_TYPE_FLOAT32;
}

void enqueue_mean(Call &call) {
  enqueue_builtin(call, vision_khronos_openvx_mean_stddev_u8, kb_range1(1), valid_pixels(call, 0),
                  valid_extent(call), call.buffer(1),
                  call.has(2) ? call.buffer(2) : call.scratch(unwanted_slot, sizeof(float)));
}

void check_extremes(Call &call) {
  image_among(call, 0, {VX_DF_IMAGE_U8, VX_DF_IMAGE_S16});
  for (const unsigned side : {0U, 1U}) {
    call.output(1 + side).item_type = is_u8(call, 0) ? VX_TYPE_UINT8 : VX_TYPE_INT16;
    if (call.has(3 + side))
      call.output(3 + side).item_type = VX_TYPE_COORDINATES2D;
    // Before OpenVX 1.2, a count had 32 bits.
    if (call.has(5 + side) && call.meta(5 + side).item_type != VX_TYPE_UINT32)
      call.output(5 + side).item_type = VX_TYPE_SIZE;
  }
}

void enqueue_extremes(Call &call) {
  const auto places = [&](unsigned index) {
    return call.has(index)
               ? std::tuple(call.buffer(index), static_cast<int>(call.meta(index).count))
               : std::tuple(cl_mem{}, 0);
  };
  cl_mem counts = call.scratch(counts_slot, 2 * sizeof(cl_ulong));
  enqueue_builtin(call,
                  is_u8(call, 0) ? vision_khronos_openvx_min_max_loc_u8
                                 : vision_khronos_openvx_min_max_loc_s16,
                  kb_range1(1), valid_pixels(call, 0), valid_extent(call), call.buffer(1),
                  call.buffer(2), counts, places(3), places(4), valid_origin(call));
  for (const unsigned side : {0U, 1U}) {
    // A count's low bytes come first.
    const auto copy_count = [&](cl_mem to, size_t size) {
      check_enqueued(clEnqueueCopyBuffer(call.queue(), counts, to, side * sizeof(cl_ulong), 0, size,
                                         0, nullptr, nullptr));
    };
    if (call.has(3 + side))
      copy_count(call.item_count(3 + side), sizeof(cl_ulong));
    if (call.has(5 + side))
      copy_count(call.buffer(5 + side), call.meta(5 + side).item_type == VX_TYPE_SIZE
                                            ? sizeof(vx_size)
                                            : sizeof(vx_uint32));
  }
}

} // namespace

std::vector<Function> statistics_functions() {
  constexpr Parameter places = may_omit({VX_OUTPUT, VX_TYPE_ARRAY}), count = may_omit(scalar_out);
  return {{VX_KERNEL_HISTOGRAM,
           "org.khronos.openvx.histogram",
           {image_in, {VX_OUTPUT, VX_TYPE_DISTRIBUTION}},
           [](Call &call) { image_among(call, 0, {VX_DF_IMAGE_U8}); },
           enqueue_histogram},
          {VX_KERNEL_EQUALIZE_HISTOGRAM,
           "org.khronos.openvx.equalize_histogram",
           {image_in, image_out},
           check_u8_to_u8,
           enqueue_equalize},
          {VX_KERNEL_MEAN_STDDEV,
           "org.khronos.openvx.mean_stddev",
           {image_in, scalar_out, may_omit(scalar_out)},
           check_mean,
           enqueue_mean},
          {VX_KERNEL_MINMAXLOC,
           "org.khronos.openvx.minmaxloc",
           {image_in, scalar_out, scalar_out, places, places, count, count},
           check_extremes,
           enqueue_extremes}};
}

} // namespace kernelbind::openvx
