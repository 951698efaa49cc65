// The program's own queues, buffers, kernels and networks.
#include "scene.hpp"

#ifdef WITH_ONNX
#include "ramp.kb.hpp"
#endif

using namespace kernelbind::test;

extern "C" vx_node add_in_c(vx_graph graph, vx_image in, cl_mem out, int is_wrong);
extern "C" vx_node old_saxpy_in_c(vx_graph graph, float a, vx_tensor x, cl_mem y);

namespace {

vx_image image_on(vx_context context, cl_mem buffer, vx_uint32 width, vx_uint32 height, int pitch) {
  const auto rows = layout(width, height, pitch);
  void *plane = buffer;
  return vxCreateImageFromHandle(context, VX_DF_IMAGE_U8, &rows, &plane,
                                 VX_MEMORY_TYPE_OPENCL_BUFFER);
}

} // namespace

TEST_CASE("a scheduled graph takes its place in the program's queue, and the host does not wait") {
  SKIP_UNLESS(platform() != "oclgrind", "a flush that returns behind an unset user event");
  const kb::queue queue(kb::default_device());
  vx_context context = vxCreateContextFromCL(nullptr, queue.handle());
  vx_graph graph = vxCreateGraph(context);
  const kb::buffer<cl_uchar> in(counting(16), queue), out(16, queue), last(16, queue);
  vx_image middle = vxCreateVirtualImage(graph, 4, 4, VX_DF_IMAGE_U8);
  const cl_uchar two = 2;
  kb::openvx::create_node(graph, pixels::add, kb::launch(16),
                          image_on(context, in.handle(), 4, 4, 4), 1, middle);
  kb::openvx::create_node(graph, pixels::add, kb::launch(16), middle,
                          vxCreateScalar(context, VX_TYPE_UINT8, &two),
                          image_on(context, out.handle(), 4, 4, 4));
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);

  // Any wait on the host would never end, as the queue is held up until the event is set.
  cl_context opencl = nullptr;
  REQUIRE(vxQueryContext(context, VX_CONTEXT_CL_CONTEXT, &opencl, sizeof(cl_context)) ==
          VX_SUCCESS);
  const kb::event gate = kb::event::adopt(clCreateUserEvent(opencl, nullptr));
  pixels::add(kb::launch(16).on(queue).after(gate), in, 10, in);
  CHECK(vxScheduleGraph(graph) == VX_SUCCESS);
  pixels::add(kb::launch(16).on(queue), out, 4, last);
  CHECK(vxScheduleGraph(graph) == VX_ERROR_GRAPH_SCHEDULED);
  clSetUserEventStatus(gate.handle(), CL_COMPLETE);
  CHECK(last.read() == counting(16, 17));
  CHECK(vxWaitGraph(graph) == VX_SUCCESS);
  CHECK(vxReleaseContext(&context) == VX_SUCCESS);
}

TEST_CASE_METHOD(Scene,
                 "a kernel gets packed pixels of a buffer with padded rows, or of a region") {
  const kb::buffer<cl_uchar> padded(counting(11));
  vx_image out = image();
  add(image_on(context, padded.handle(), 2, 4, 3), 100, region(out, {1, 0, 3, 4}));
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(pixels_of(out) == Bytes{0, 100, 101, 3, 4, 103, 104, 7, 8, 106, 107, 11, 12, 109, 110, 15});

  CHECK(status_of(image_on(context, padded.handle(), 3, 4, 3)) == VX_ERROR_INVALID_PARAMETERS);
  CHECK_THAT(log, contains("the buffer has 11 bytes, but needs 12"));
}

TEST_CASE_METHOD(Scene, "two objects on one buffer order their nodes") {
  const kb::buffer<cl_uchar> shared(16);
  vx_image out = image(8, 2);
  add(image_on(context, shared.handle(), 8, 2, 8), 1, out);
  add(image(), 2, image_on(context, shared.handle(), 4, 4, 4));
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(pixels_of(out) == counting(16, 3));
}

TEST_CASE_METHOD(Scene, "swapping buffers after verification orders the nodes again") {
  const kb::buffer<cl_uchar> first(counting(16, 100)), second(16);
  vx_image written = image_on(context, second.handle(), 4, 4, 4), out = image();
  add(image_on(context, first.handle(), 4, 4, 4), 1, out);
  add(image(), 2, written);
  REQUIRE(vxVerifyGraph(graph) == VX_SUCCESS);
  void *plane = first.handle();
  REQUIRE(vxSwapImageHandle(written, &plane, nullptr, 1) == VX_SUCCESS);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(pixels_of(out) == counting(16, 3));
}

TEST_CASE_METHOD(Scene, "an OpenVX object that is given as a value is refused") {
  vx_image released = image(), copy = released;
  REQUIRE(vxReleaseImage(&copy) == VX_SUCCESS);
  for (vx_image out : {image(), released, vxCreateImage(context, 0, 0, VX_DF_IMAGE_U8)}) {
    CHECK(status_of(add_in_c(graph, image(), reinterpret_cast<cl_mem>(out), 0)) ==
          VX_ERROR_INVALID_TYPE);
    CHECK_THAT(log, contains("parameter 'out'") && contains("KB_OPENVX_OBJECT"));
  }
}

TEST_CASE_METHOD(Scene, "an argument with a reserved member set is refused") {
  const cl_uchar amount = 1;
  kb_openvx_arg args[] = {KB_OPENVX_OBJECT(image()), KB_OPENVX_VALUE(amount),
                          KB_OPENVX_OBJECT(image())};
  args[1].reserved[1] = 1;
  CHECK(status_of(kb_openvx_create_node(graph, pixels::add.handle(), nullptr, args, 3)) ==
        VX_ERROR_INVALID_PARAMETERS);
  CHECK_THAT(log, contains("reserved must be zero"));
}

TEST_CASE_METHOD(Scene, "a kernel that release 0.1 generated is a node") {
  float x[] = {1, 2};
  const kb::buffer<float> y(std::vector<float>{10, 20});
  const vx_size dims[] = {2}, strides[] = {sizeof(float)};
  old_saxpy_in_c(graph, 3,
                 vxCreateTensorFromHandle(context, 1, dims, VX_TYPE_FLOAT32, 0, strides, x,
                                          VX_MEMORY_TYPE_HOST),
                 y.handle());
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(y.read() == std::vector<float>{13, 26});
}

TEST_CASE_METHOD(Scene, "a node is made in C, and the size of a value is checked") {
  const kb::buffer<cl_uchar> out(16);
  CHECK(status_of(add_in_c(graph, image(), out.handle(), 1)) == VX_ERROR_INVALID_TYPE);
  CHECK_THAT(log,
             contains("parameter 'amount' of pixels::add: it is uchar, and takes 1 bytes, not 4"));
  REQUIRE(status_of(add_in_c(graph, image(), out.handle(), 0)) == VX_SUCCESS);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(out.read() == counting(16, 3));
}

TEST_CASE_METHOD(Scene, "a network is a node") {
#ifdef WITH_ONNX
  const vx_size dims[] = {4}, strides[] = {sizeof(float)};
  vx_tensor x = vxCreateVirtualTensor(graph, 1, dims, VX_TYPE_FLOAT32, 0);
  vx_tensor y = vxCreateTensor(context, 1, dims, VX_TYPE_FLOAT32, 0);
  vx_image in = image(4, 1);
  REQUIRE(copy_image(in, Bytes{1, 4, 9, 16}.data(), VX_WRITE_ONLY) == VX_SUCCESS);
  kb::openvx::create_node(graph, ramp::run, {}, x, y); // sqrt(x) * [1, 2, 3, 4] + [9, 19, 29, 39]
  kb::openvx::create_node(graph, pixels::to_float, kb::launch(4), in, x);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  float result[4];
  REQUIRE(vxCopyTensorPatch(y, 1, nullptr, nullptr, strides, result, VX_READ_ONLY,
                            VX_MEMORY_TYPE_HOST) == VX_SUCCESS);
  CHECK_THAT(result[0], Catch::Matchers::WithinAbs(10, 1e-3));
  CHECK_THAT(result[3], Catch::Matchers::WithinAbs(55, 1e-3));
#else
  available(false, "a generator that reads ONNX");
#endif
}
