// Data objects on the host: copies, maps, parts and handles.
#include "scene.hpp"

using namespace kernelbind::test;

TEST_CASE_METHOD(Scene, "a region shares its image's pixels, and takes any strides") {
  vx_image whole = image(), inner = region(region(whole, {1, 0, 4, 4}), {1, 1, 3, 3});
  CHECK(pixels_of(inner) == Bytes{6, 7, 10, 11});

  Bytes spread{50, 0, 51, 0, 0, 52, 0, 53};
  const vx_rectangle_t all = all_of(inner);
  const auto gaps = layout(2, 2, 5, 2);
  REQUIRE(vxCopyImagePatch(inner, &all, 0, &gaps, spread.data(), VX_WRITE_ONLY,
                           VX_MEMORY_TYPE_HOST) == VX_SUCCESS);
  vx_pixel_value_t value{};
  value.U8 = 99;
  REQUIRE(vxSetImagePixelValues(region(whole, {0, 2, 1, 4}), &value) == VX_SUCCESS);
  CHECK(pixels_of(whole) == Bytes{0, 1, 2, 3, 4, 5, 50, 51, 99, 9, 52, 53, 99, 13, 14, 15});
}

TEST_CASE_METHOD(Scene, "a node that writes a region makes all of its image valid") {
  vx_image whole = image(), middle = region(whole, {0, 2, 4, 4});
  add(image(2, 2), 1, region(middle, {0, 0, 2, 2}));
  REQUIRE(vxReleaseImage(&middle) == VX_SUCCESS);
  REQUIRE(vxVerifyGraph(graph) == VX_SUCCESS);
  vx_rectangle_t valid{0, 0, 1, 1};
  REQUIRE(vxSetImageValidRectangle(whole, &valid) == VX_SUCCESS);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  REQUIRE(vxGetValidRegionImage(whole, &valid) == VX_SUCCESS);
  CHECK(valid.end_x == 4);
  CHECK(valid.end_y == 4);

  vx_image blurred = image();
  vxBox3x3Node(graph, image(), region(blurred, {0, 0, 4, 4})); // Unless the region is all of it.
  REQUIRE(vxVerifyGraph(graph) == VX_SUCCESS);
  REQUIRE(vxGetValidRegionImage(blurred, &valid) == VX_SUCCESS);
  CHECK(valid.end_x == 3);
}

TEST_CASE_METHOD(Scene, "patches side by side can be mapped for writing at once") {
  vx_image whole = image(2, 2);
  vx_map_id ids[2];
  for (const vx_uint32 x : {0U, 1U}) {
    const vx_rectangle_t column{x, 0, x + 1, 2};
    vx_imagepatch_addressing_t found{};
    void *data = nullptr;
    REQUIRE(vxMapImagePatch(whole, &column, 0, &ids[x], &found, &data, VX_READ_AND_WRITE,
                            VX_MEMORY_TYPE_HOST, 0) == VX_SUCCESS);
    *static_cast<cl_uchar *>(vxFormatImagePatchAddress2d(data, 0, x, &found)) += 10;
  }
  add(whole, 1, image(2, 2));
  CHECK(vxProcessGraph(graph) == VX_FAILURE);
  CHECK_THAT(log, contains("still mapped"));
  for (const vx_map_id id : ids)
    CHECK(vxUnmapImagePatch(whole, id) == VX_SUCCESS);
  CHECK(vxUnmapImagePatch(whole, ids[0]) == VX_ERROR_INVALID_PARAMETERS);
  CHECK(pixels_of(whole) == Bytes{10, 1, 2, 13});
  CHECK(vxProcessGraph(graph) == VX_SUCCESS);
}

TEST_CASE_METHOD(Scene, "a uniform image has its value in each plane, and cannot be written") {
  const vx_pixel_value_t colour{{1, 2, 3}};
  vx_image uniform = vxCreateUniformImage(context, 4, 2, VX_DF_IMAGE_NV21, &colour);
  vx_image luma = vxCreateImageFromChannel(uniform, VX_CHANNEL_Y);
  CHECK(pixels_of(luma) == Bytes(8, 1));

  Bytes chroma(4);
  const vx_rectangle_t all = all_of(uniform);
  const auto pairs = layout(4, 2, 4, 2);
  REQUIRE(vxCopyImagePatch(uniform, &all, 1, &pairs, chroma.data(), VX_READ_ONLY,
                           VX_MEMORY_TYPE_HOST) == VX_SUCCESS);
  CHECK(chroma == Bytes{3, 2, 3, 2});
  CHECK(copy_image(luma, Bytes(8).data(), VX_WRITE_ONLY) == VX_ERROR_NOT_SUPPORTED);
  CHECK(status_of(vxCreateImageFromChannel(uniform, VX_CHANNEL_U)) == VX_ERROR_INVALID_PARAMETERS);
}

TEST_CASE_METHOD(Scene, "a graph reads and writes the program's memory, but not between its rows") {
  Bytes in{1, 2, 3, 4}, other{5, 6, 7, 8}, out(5, 77);
  const auto wrap = [&](Bytes &bytes, int pitch) {
    const auto rows = layout(2, 2, pitch);
    void *plane = bytes.data();
    return vxCreateImageFromHandle(context, VX_DF_IMAGE_U8, &rows, &plane, VX_MEMORY_TYPE_HOST);
  };
  vx_image input = wrap(in, 2);
  add(input, 10, wrap(out, 3));
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(out == Bytes{11, 12, 77, 13, 14});

  void *plane = other.data(), *old = nullptr;
  REQUIRE(vxSwapImageHandle(input, &plane, &old, 1) == VX_SUCCESS);
  CHECK(old == in.data());
  REQUIRE(vxScheduleGraph(graph) == VX_SUCCESS);
  REQUIRE(vxWaitGraph(graph) == VX_SUCCESS);
  CHECK(out == Bytes{15, 16, 77, 17, 18});

  REQUIRE(vxSwapImageHandle(input, nullptr, nullptr, 1) == VX_SUCCESS);
  CHECK(vxProcessGraph(graph) == VX_ERROR_NO_MEMORY);
}

TEST_CASE_METHOD(Scene, "a tensor's views and images are parts of it") {
  const vx_size dims[] = {2, 2, 3}, strides[] = {1, 2, 4}, start[] = {1, 0, 1}, end[] = {2, 2, 3};
  vx_tensor tensor = vxCreateTensor(context, 3, dims, VX_TYPE_UINT8, 0);
  REQUIRE(vxCopyTensorPatch(tensor, 3, nullptr, nullptr, strides, counting(12).data(),
                            VX_WRITE_ONLY, VX_MEMORY_TYPE_HOST) == VX_SUCCESS);
  const vx_rectangle_t all{0, 0, 2, 2};
  vx_object_array planes = vxCreateImageObjectArrayFromTensor(tensor, &all, 2, 2, VX_DF_IMAGE_U8);
  CHECK(pixels_of(reinterpret_cast<vx_image>(vxGetObjectArrayItem(planes, 1))) == counting(4, 8));

  vx_image out = image(2, 2);
  kb::openvx::create_node(graph, pixels::add, kb::launch(4),
                          vxCreateTensorFromView(tensor, 3, start, end), 0, out);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(pixels_of(out) == Bytes{5, 7, 9, 11});
}

TEST_CASE_METHOD(Scene, "an array keeps its items in order, up to its capacity") {
  vx_array array = vxCreateArray(context, VX_TYPE_UINT8, 4);
  REQUIRE(vxAddArrayItems(array, 3, counting(6).data(), 2) == VX_SUCCESS);
  CHECK(vxAddArrayItems(array, 2, counting(2).data(), 1) == VX_FAILURE);
  REQUIRE(vxTruncateArray(array, 2) == VX_SUCCESS);
  REQUIRE(vxAddArrayItems(array, 1, counting(1, 9).data(), 1) == VX_SUCCESS);
  Bytes items(3);
  REQUIRE(vxCopyArrayRange(array, 0, 3, 1, items.data(), VX_READ_ONLY, VX_MEMORY_TYPE_HOST) ==
          VX_SUCCESS);
  CHECK(items == Bytes{0, 2, 9});
  CHECK(vxCopyArrayRange(array, 1, 4, 1, items.data(), VX_READ_ONLY, VX_MEMORY_TYPE_HOST) ==
        VX_ERROR_INVALID_PARAMETERS);
}
