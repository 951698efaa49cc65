// Makes the network's input of a frame, with standard OpenVX calls alone.
#pragma once

#include "../common/picture.hpp"

#include <VX/vx_khr_opencl_interop.h>
#include <kernelbind/kernelbind.hpp>

#include <memory>

/// Scales a frame's three planes to `side` by `side`, and writes them as floats from 0 to 1.
class Preparer {
public:
  Preparer(const kb::queue &queue, vx_uint32 width, vx_uint32 height, vx_uint32 side,
           const kb::buffer<float> &output)
      : context_(made(vxCreateContextFromCL(nullptr, queue.handle())),
                 [](vx_context context) { vxReleaseContext(&context); }) {
    vx_context context = context_.get();
    const vx_size large[] = {width, height, 3}, small[] = {side, side, 3};
    const vx_size strides[] = {sizeof(float), sizeof(float) * side, sizeof(float) * side * side};
    graph_ = made(vxCreateGraph(context));
    frame_ = made(vxCreateTensor(context, 3, large, VX_TYPE_UINT8, 0));
    vx_tensor scaled = made(vxCreateVirtualTensor(graph_, 3, small, VX_TYPE_UINT8, 0));
    vx_tensor floats =
        made(vxCreateTensorFromHandle(context, 3, small, VX_TYPE_FLOAT32, 0, strides,
                                      output.handle(), VX_MEMORY_TYPE_OPENCL_BUFFER));

    vx_object_array from = planes_of(frame_, width, height), to = planes_of(scaled, side, side);
    for (vx_uint32 plane = 0; plane < 3; ++plane)
      made(vxScaleImageNode(graph_, image_at(from, plane), image_at(to, plane),
                            VX_INTERPOLATION_BILINEAR));
    const vx_float32 norm = 255, offset = 0;
    made(vxTensorConvertDepthNode(graph_, scaled, VX_CONVERT_POLICY_SATURATE,
                                  vxCreateScalar(context, VX_TYPE_FLOAT32, &norm),
                                  vxCreateScalar(context, VX_TYPE_FLOAT32, &offset), floats));
    check(vxVerifyGraph(graph_));
  }

  /// Uploads the frame and enqueues the graph. Later commands of the queue find the output ready.
  void start(const Picture &picture) const {
    const vx_size strides[] = {1, static_cast<vx_size>(picture.width), picture.area()};
    const vx_size first[] = {0, 0, 0},
                  end[] = {strides[1], static_cast<vx_size>(picture.height), 3};
    check(vxCopyTensorPatch(frame_, 3, first, end, strides,
                            const_cast<unsigned char *>(picture.planes.data()), VX_WRITE_ONLY,
                            VX_MEMORY_TYPE_HOST));
    check(vxScheduleGraph(graph_));
  }

  /// Waits for the graph, but not for what was enqueued after it.
  void wait() const { check(vxWaitGraph(graph_)); }

private:
  static void check(vx_status status) {
    if (status != VX_SUCCESS)
      throw std::runtime_error(kb_last_error());
  }

  template <class Handle>
  static Handle made(Handle handle) {
    check(vxGetStatus(reinterpret_cast<vx_reference>(handle)));
    return handle;
  }

  static vx_object_array planes_of(vx_tensor tensor, vx_uint32 width, vx_uint32 height) {
    const vx_rectangle_t all{0, 0, width, height};
    return made(vxCreateImageObjectArrayFromTensor(tensor, &all, 3, 1, VX_DF_IMAGE_U8));
  }

  static vx_image image_at(vx_object_array images, vx_uint32 index) {
    return reinterpret_cast<vx_image>(made(vxGetObjectArrayItem(images, index)));
  }

  std::shared_ptr<std::remove_pointer_t<vx_context>> context_; ///< It owns all the other objects.
  vx_graph graph_ = nullptr;
  vx_tensor frame_ = nullptr;
};
