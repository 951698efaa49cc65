// Bad input gets the specification's status, and a log entry that names the node.
#include "scene.hpp"

using namespace kernelbind::test;

TEST_CASE_METHOD(Scene, "a cycle is refused at one of its nodes, not at one that follows it") {
  vx_image looped = image();
  add(looped, 1, image());
  vx_node node = add(looped, 1, looped);
  vxSetReferenceName(reference(node), "100% loop");
  CHECK(vxVerifyGraph(graph) == VX_ERROR_INVALID_GRAPH);
  CHECK_THAT(log, contains("node \"100% loop\" (pixels::add): it is in a cycle"));
  CHECK(subject == reference(node));
  CHECK(log == kb_last_error());
  REQUIRE(vxRemoveNode(&node) == VX_SUCCESS);
  CHECK(vxProcessGraph(graph) == VX_SUCCESS);
}

TEST_CASE_METHOD(Scene, "two nodes may write regions of one image only if they do not overlap") {
  vx_image in = image(2, 2), out = image();
  add(in, 1, region(out, {0, 0, 2, 2}));
  add(in, 1, region(out, {2, 0, 4, 2}));
  CHECK(vxVerifyGraph(graph) == VX_SUCCESS);
  add(in, 1, region(out, {2, 1, 4, 3}));
  CHECK(vxVerifyGraph(graph) == VX_ERROR_MULTIPLE_WRITERS);
  CHECK_THAT(log, contains("node 2 (pixels::add): argument 2 is also written by node 1"));
}

TEST_CASE_METHOD(Scene, "a wrong argument is refused under its node's name") {
  SECTION("its format") {
    add(image(), 1, vxCreateImage(context, 4, 4, VX_DF_IMAGE_S16));
    CHECK(vxVerifyGraph(graph) == VX_ERROR_INVALID_FORMAT);
    CHECK_THAT(log, contains("parameter 'out'"));
  }
  SECTION("its size, even in a larger buffer that it shares") {
    vx_image large = virtual_image(), small = vxCreateVirtualImage(graph, 2, 2, VX_DF_IMAGE_U8);
    vx_image middle = image();
    add(middle, 1, small);
    add(large, 1, middle);
    add(image(), 1, large);
    CHECK(vxProcessGraph(graph) == VX_FAILURE);
    CHECK_THAT(log, contains("'out'"));
  }
  SECTION("a virtual input with no writer") {
    add(virtual_image(), 1, image());
    CHECK(vxVerifyGraph(graph) == VX_ERROR_INVALID_GRAPH);
  }
  SECTION("another graph's virtual image") {
    vx_image other = vxCreateVirtualImage(vxCreateGraph(context), 4, 4, VX_DF_IMAGE_U8);
    add(other, 1, image());
    CHECK(vxVerifyGraph(graph) == VX_ERROR_INVALID_SCOPE);
  }
  SECTION("a released image") {
    vx_image gone = image(), copy = gone;
    vxReleaseImage(&copy);
    CHECK(vxSetParameterByIndex(add(image(), 1, image()), 0, reference(gone)) ==
          VX_ERROR_INVALID_REFERENCE);
  }
  CHECK_THAT(log, contains("node 0 (pixels::add): "));
}

TEST_CASE_METHOD(Scene, "a function's output is checked against what its inputs make it") {
  vx_image open = vxCreateVirtualImage(graph, 0, 0, VX_DF_IMAGE_VIRT);
  vx_node last = vxNotNode(graph, open, image(4, 2));
  vxNotNode(graph, image(), open);
  CHECK(vxVerifyGraph(graph) == VX_ERROR_INVALID_DIMENSION);
  CHECK_THAT(
      log,
      contains("node 0 (org.khronos.openvx.not): argument 1: it is 4x2 U008, but must be 4x4"));
  REQUIRE(vxSetParameterByIndex(last, 1, reference(image())) == VX_SUCCESS);
  CHECK(vxVerifyGraph(graph) == VX_SUCCESS);
  vxCreateGenericNode(graph, vxGetKernelByEnum(context, VX_KERNEL_NOT));
  CHECK(vxVerifyGraph(graph) == VX_ERROR_NOT_SUFFICIENT);
}

TEST_CASE_METHOD(Scene, "a released, foreign or mistyped reference is not followed") {
  vx_image released = image(), copy = released;
  REQUIRE(vxReleaseImage(&copy) == VX_SUCCESS);
  CHECK(copy == nullptr);
  image(); // It may have the released one's memory.
  vx_context other = vxCreateContext();
  vx_image foreign = vxCreateImage(other, 4, 4, VX_DF_IMAGE_U8);
  CHECK_THROWS_WITH(add(foreign, 1, image()), contains("not of this context"));
  REQUIRE(vxReleaseContext(&other) == VX_SUCCESS);

  vx_uint32 width = 0;
  vx_image failed = vxCreateImage(context, 0, 0, VX_DF_IMAGE_U8);
  for (vx_image bad : {released, foreign, failed, vx_image{}, reinterpret_cast<vx_image>(graph),
                       reinterpret_cast<vx_image>(&width)}) {
    CHECK(vxQueryImage(bad, VX_IMAGE_WIDTH, &width, sizeof width) == VX_ERROR_INVALID_REFERENCE);
    CHECK(vxReleaseImage(&bad) == VX_ERROR_INVALID_REFERENCE);
  }
  CHECK(status_of(region(released, {0, 0, 1, 1})) == VX_ERROR_INVALID_REFERENCE);
}

TEST_CASE_METHOD(Scene, "an object that cannot be is refused at once") {
  const vx_size huge[] = {SIZE_MAX / 2 + 1, 2};
  CHECK(status_of(vxCreateTensor(context, 2, huge, VX_TYPE_UINT8, 0)) == VX_ERROR_NO_MEMORY);
  CHECK(status_of(vxCreateImage(context, 65536, 32768, VX_DF_IMAGE_U8)) == VX_ERROR_NO_MEMORY);
  CHECK(status_of(vxCreateImage(context, 3, 2, VX_DF_IMAGE_NV12)) == VX_ERROR_INVALID_DIMENSION);
  CHECK(status_of(vxCreateImage(context, 8, 8, VX_DF_IMAGE_U1)) == VX_ERROR_INVALID_FORMAT);
  CHECK(status_of(vxCreateConvolution(context, 4, 3)) == VX_ERROR_INVALID_DIMENSION);
  CHECK(status_of(region(image(), {2, 2, 5, 4})) == VX_ERROR_INVALID_PARAMETERS);
  CHECK_THAT(log, contains("does not lie within 4x4"));
}
