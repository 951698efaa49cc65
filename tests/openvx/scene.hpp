// A context with its log and a graph, and small images as vectors.
#pragma once

#include "pixels.kb.hpp"
#include "support/platform.hpp"

#include <kernelbind/openvx.hpp>

#include <numeric>
#include <vector>

namespace kernelbind::test {

using Bytes = std::vector<cl_uchar>;

template <class Handle>
vx_reference reference(Handle handle) {
  return reinterpret_cast<vx_reference>(handle);
}

inline vx_status status_of(auto handle) { return vxGetStatus(reference(handle)); }

inline Bytes counting(size_t count, int first = 0) {
  Bytes bytes(count);
  std::iota(bytes.begin(), bytes.end(), static_cast<cl_uchar>(first));
  return bytes;
}

inline vx_imagepatch_addressing_t layout(vx_uint32 width, vx_uint32 height, int pitch,
                                         int step = 1) {
  return {width, height, step, pitch, VX_SCALE_UNITY, VX_SCALE_UNITY, 1, 1, 0};
}

inline vx_rectangle_t all_of(vx_image image) {
  vx_rectangle_t all{};
  REQUIRE(vxQueryImage(image, VX_IMAGE_WIDTH, &all.end_x, sizeof all.end_x) == VX_SUCCESS);
  REQUIRE(vxQueryImage(image, VX_IMAGE_HEIGHT, &all.end_y, sizeof all.end_y) == VX_SUCCESS);
  return all;
}

/// Copies all of an image of bytes.
inline vx_status copy_image(vx_image image, void *data, vx_enum usage,
                            vx_enum memory = VX_MEMORY_TYPE_HOST) {
  const vx_rectangle_t all = all_of(image);
  const auto packed = layout(all.end_x, all.end_y, static_cast<int>(all.end_x));
  return vxCopyImagePatch(image, &all, 0, &packed, data, usage, memory);
}

inline Bytes pixels_of(vx_image image) {
  const vx_rectangle_t all = all_of(image);
  Bytes bytes(size_t{all.end_x} * all.end_y);
  REQUIRE(copy_image(image, bytes.data(), VX_READ_ONLY) == VX_SUCCESS);
  return bytes;
}

inline vx_image region(vx_image whole, vx_rectangle_t rectangle) {
  return vxCreateImageFromROI(whole, &rectangle);
}

/// Releasing the context releases all that a test made.
struct Scene {
  Scene() {
    REQUIRE(status_of(graph) == VX_SUCCESS);
    log.clear();
    vxRegisterLogCallback(
        context,
        [](vx_context, vx_reference about, vx_status, const char *text) {
          subject = about;
          log = text;
        },
        vx_false_e);
  }
  Scene(const Scene &) = delete;
  ~Scene() { vxReleaseContext(&context); }

  /// Its pixels count up from `first`.
  vx_image image(vx_uint32 width = 4, vx_uint32 height = 4, int first = 0) const {
    vx_image made = vxCreateImage(context, width, height, VX_DF_IMAGE_U8);
    REQUIRE(copy_image(made, counting(size_t{width} * height, first).data(), VX_WRITE_ONLY) ==
            VX_SUCCESS);
    return made;
  }

  vx_image virtual_image() const { return vxCreateVirtualImage(graph, 4, 4, VX_DF_IMAGE_U8); }

  vx_node add(vx_image in, int amount, vx_image out) const {
    const vx_rectangle_t all = all_of(in);
    return kb::openvx::create_node(graph, pixels::add, kb::launch(all.end_x * all.end_y), in,
                                   amount, out);
  }

  vx_context context = vxCreateContext();
  vx_graph graph = vxCreateGraph(context);
  static inline std::string log; ///< The last entry.
  static inline vx_reference subject;
};

} // namespace kernelbind::test
