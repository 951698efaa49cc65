// Graphs: their order, parameters, virtual objects, user kernels, callbacks and delays.
#include "scene.hpp"

#include <set>
#include <thread>

using namespace kernelbind::test;

namespace {

std::vector<std::string> calls;
std::set<void *> output_buffers;

vx_status shrink_region(vx_node, vx_uint32, const vx_rectangle_t *const *in,
                        vx_rectangle_t *const *out) {
  out[0]->start_x = in[0]->start_x + 1;
  return VX_SUCCESS;
}

vx_status validate_like_input(vx_node, const vx_reference *arguments, vx_uint32,
                              vx_meta_format *outputs) {
  calls.emplace_back("validate");
  const vx_kernel_image_valid_rectangle_f callback = shrink_region;
  vxSetMetaFormatAttribute(outputs[1], VX_VALID_RECT_CALLBACK, &callback, sizeof callback);
  return vxSetMetaFormatFromReference(outputs[1], arguments[0]);
}

vx_status reverse_on_host(vx_node, const vx_reference *arguments, vx_uint32) {
  calls.emplace_back("run");
  const Bytes in = pixels_of(reinterpret_cast<vx_image>(arguments[0]));
  return copy_image(reinterpret_cast<vx_image>(arguments[1]), Bytes(in.rbegin(), in.rend()).data(),
                    VX_WRITE_ONLY);
}

vx_status copy_on_device(vx_node, const vx_reference *arguments, vx_uint32) {
  const auto out = reinterpret_cast<vx_image>(arguments[1]);
  vx_map_id id = 0;
  vx_imagepatch_addressing_t found{};
  void *buffer = nullptr;
  REQUIRE(vxMapImagePatch(out, nullptr, 0, &id, &found, &buffer, VX_WRITE_ONLY,
                          VX_MEMORY_TYPE_OPENCL_BUFFER, 0) == VX_SUCCESS);
  output_buffers.insert(buffer);
  CHECK(copy_image(reinterpret_cast<vx_image>(arguments[0]), buffer, VX_READ_ONLY,
                   VX_MEMORY_TYPE_OPENCL_BUFFER) == VX_SUCCESS);
  return vxUnmapImagePatch(out, id);
}

vx_kernel image_kernel(vx_context context, vx_kernel_f run) {
  calls.clear();
  const auto initialize = [](vx_node, const vx_reference *, vx_uint32) -> vx_status {
    calls.emplace_back("initialize");
    return VX_SUCCESS;
  };
  const auto deinitialize = [](vx_node, const vx_reference *, vx_uint32) -> vx_status {
    calls.emplace_back("deinitialize");
    return VX_SUCCESS;
  };
  vx_enum id = 0;
  REQUIRE(vxAllocateUserKernelId(context, &id) == VX_SUCCESS);
  vx_kernel kernel = vxAddUserKernel(context, "test.image", id, run, 2, validate_like_input,
                                     initialize, deinitialize);
  vxAddParameterToKernel(kernel, 0, VX_INPUT, VX_TYPE_IMAGE, VX_PARAMETER_STATE_REQUIRED);
  vxAddParameterToKernel(kernel, 1, VX_OUTPUT, VX_TYPE_IMAGE, VX_PARAMETER_STATE_REQUIRED);
  REQUIRE(vxFinalizeKernel(kernel) == VX_SUCCESS);
  return kernel;
}

vx_node user_node(vx_graph graph, vx_kernel kernel, vx_image in, vx_image out) {
  vx_node node = vxCreateGenericNode(graph, kernel);
  REQUIRE(vxSetParameterByIndex(node, 0, reference(in)) == VX_SUCCESS);
  REQUIRE(vxSetParameterByIndex(node, 1, reference(out)) == VX_SUCCESS);
  return node;
}

} // namespace

TEST_CASE_METHOD(Scene, "nodes run in the order of their data, which a long-lived image survives") {
  vx_image kept = virtual_image(), chain[] = {virtual_image(), virtual_image(), virtual_image()};
  vx_image out = image();
  kb::openvx::create_node(graph, pixels::sum, kb::launch(16), kept, chain[2], out);
  add(chain[1], 8, chain[2]);
  add(chain[0], 4, chain[1]);
  add(kept, 2, chain[0]);
  add(image(), 1, kept);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  const Bytes result = pixels_of(out);
  for (size_t index = 0; index < result.size(); ++index)
    CHECK(result[index] == 2 * index + 16);
  CHECK(copy_image(kept, Bytes(16).data(), VX_READ_ONLY) == VX_ERROR_OPTIMIZED_AWAY);
}

TEST_CASE_METHOD(Scene,
                 "a chain of virtual images takes its size from its input, and two buffers") {
  vx_kernel kernel = image_kernel(context, copy_on_device);
  output_buffers.clear();
  vx_image last = image(), out = image(4, 4, 100);
  for (int link = 0; link < 6; ++link) {
    vx_image next = vxCreateVirtualImage(graph, 0, 0, VX_DF_IMAGE_VIRT);
    user_node(graph, kernel, std::exchange(last, next), next);
  }
  kb::openvx::create_node(graph, pixels::add, kb::launch(16), last, 1, out);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(pixels_of(out) == counting(16, 1));
  CHECK(output_buffers.size() == 2);
  vx_rectangle_t valid{};
  REQUIRE(vxGetValidRegionImage(last, &valid) == VX_SUCCESS);
  CHECK(valid.start_x == valid.end_x);
}

TEST_CASE_METHOD(Scene,
                 "a user kernel on the host runs between launches, and takes new arguments") {
  vx_image in = image(2, 1), middle = vxCreateVirtualImage(graph, 2, 1, VX_DF_IMAGE_U8),
           out = image(2, 1);
  vx_node first = add(in, 1, middle);
  user_node(graph, image_kernel(context, reverse_on_host), middle, out);
  REQUIRE(vxAddParameterToGraph(graph, vxGetParameterByIndex(first, 0)) == VX_SUCCESS);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(pixels_of(out) == Bytes{2, 1});
  vx_rectangle_t valid{};
  REQUIRE(vxGetValidRegionImage(out, &valid) == VX_SUCCESS);
  CHECK(valid.start_x == 1);

  REQUIRE(vxSetGraphParameterByIndex(graph, 0, reference(image(2, 1, 10))) == VX_SUCCESS);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(pixels_of(out) == Bytes{12, 11});
  REQUIRE(vxSetGraphParameterByIndex(graph, 0, reference(out)) == VX_SUCCESS);
  CHECK(vxProcessGraph(graph) == VX_ERROR_INVALID_GRAPH);
  REQUIRE(vxReleaseGraph(&graph) == VX_SUCCESS);
  CHECK(calls == std::vector<std::string>{"validate", "initialize", "run", "run", "deinitialize"});
}

TEST_CASE_METHOD(Scene, "a callback can abandon the rest of a graph") {
  vx_image middle = image(), out = image();
  vx_node first = add(image(), 1, middle);
  add(middle, 1, out);
  vxAssignNodeCallback(first, [](vx_node) -> vx_action { return VX_ACTION_ABANDON; });
  CHECK(vxProcessGraph(graph) == VX_ERROR_GRAPH_ABANDONED);
  CHECK(pixels_of(middle) == counting(16, 1));
  CHECK(pixels_of(out) == counting(16));
}

TEST_CASE_METHOD(Scene, "a delay feeds a run's output to the next, and a scalar is read at each") {
  vx_delay delay = vxCreateDelay(context, reference(image()), 2);
  const auto slot = [&](int age) {
    return reinterpret_cast<vx_image>(vxGetReferenceFromDelay(delay, age));
  };
  REQUIRE(copy_image(slot(-1), counting(16).data(), VX_WRITE_ONLY) == VX_SUCCESS);
  vx_scalar amount = vxCreateScalar(context, VX_TYPE_UINT8, nullptr);
  kb::openvx::create_node(graph, pixels::add, kb::launch(16), slot(-1), amount, slot(0));
  REQUIRE(vxRegisterAutoAging(graph, delay) == VX_SUCCESS);
  for (cl_uchar value : Bytes{1, 2, 4}) {
    REQUIRE(vxCopyScalar(amount, &value, VX_WRITE_ONLY, VX_MEMORY_TYPE_HOST) == VX_SUCCESS);
    REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  }
  CHECK(pixels_of(slot(-1)) == counting(16, 7));
}

TEST_CASE_METHOD(Scene, "a replicated node runs for each item") {
  vx_object_array outputs = vxCreateObjectArray(context, reference(image()), 3);
  const auto item = [&](vx_uint32 index) {
    return reinterpret_cast<vx_image>(vxGetObjectArrayItem(outputs, index));
  };
  vx_bool flags[] = {vx_false_e, vx_false_e, vx_true_e};
  REQUIRE(vxReplicateNode(graph, add(image(), 5, item(0)), flags, 3) == VX_SUCCESS);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(pixels_of(item(2)) == counting(16, 5));
}

TEST_CASE_METHOD(Scene, "threads make and run graphs in one context") {
  SKIP_UNLESS(platform() != "oclgrind", "a driver that threads can share");
  vx_image in = image(), outputs[] = {image(), image(), image()};
  std::vector<std::thread> threads;
  for (int index = 0; index < 3; ++index)
    threads.emplace_back([&, index] {
      for (int round = 1; round <= 10; ++round) {
        vx_graph own = vxCreateGraph(context);
        vx_image middle = vxCreateVirtualImage(own, 4, 4, VX_DF_IMAGE_U8);
        kb::openvx::create_node(own, pixels::add, kb::launch(16), in, round, middle);
        kb::openvx::create_node(own, pixels::add, kb::launch(16), middle, index, outputs[index]);
        vxProcessGraph(own);
        vxReleaseGraph(&own);
      }
    });
  for (std::thread &thread : threads)
    thread.join();
  CHECK(log == "");
  for (int index = 0; index < 3; ++index)
    CHECK(pixels_of(outputs[index]) == counting(16, 10 + index));
}
