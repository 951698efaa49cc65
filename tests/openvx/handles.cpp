// Objects on the program's own memory never lose its contents, nor give stale ones.
#include "scene.hpp"

#include <VX/vxu.h>

using namespace kernelbind::test;

namespace {

vx_image image_at(vx_context context, void *first, vx_uint32 width, vx_uint32 height, int pitch) {
  const auto rows = layout(width, height, pitch);
  return vxCreateImageFromHandle(context, VX_DF_IMAGE_U8, &rows, &first, VX_MEMORY_TYPE_HOST);
}

} // namespace

TEST_CASE_METHOD(Scene, "a written object may not share a byte of the host with another") {
  Bytes memory = counting(8);
  vx_image read = image_at(context, memory.data(), 2, 2, 4);
  vx_image written = image_at(context, &memory[2], 2, 2, 4); // Between the other's rows.
  add(read, 10, image(2, 2));
  add(image_at(context, memory.data(), 2, 2, 4), 10, written);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  CHECK(memory == Bytes{0, 1, 10, 11, 4, 5, 14, 15});

  for (void *plane : {&memory[1], memory.data()}) {
    REQUIRE(vxSwapImageHandle(written, &plane, nullptr, 1) == VX_SUCCESS);
    CHECK(vxProcessGraph(graph) == VX_ERROR_INVALID_GRAPH);
    CHECK(vxVerifyGraph(graph) == VX_ERROR_INVALID_GRAPH);
    CHECK_THAT(log, contains("node 0 (pixels::add): argument 0 is on host memory that node 1"));
  }
}

TEST_CASE_METHOD(Scene, "a node that fails leaves the program's memory as it was") {
  Bytes done(4), kept(4, 42);
  vx_image in = image(4, 1), out = image_at(context, kept.data(), 4, 1, 4);
  add(in, 1, image_at(context, done.data(), 4, 1, 4));
  vx_image taken_back = image_at(context, nullptr, 4, 1, 4);
  vxNotNode(graph, taken_back, out);
  CHECK(vxProcessGraph(graph) == VX_ERROR_NO_MEMORY);
  CHECK(done == counting(4, 1));
  CHECK(kept == Bytes(4, 42));

  // This one fails at its second output, when it has already taken the first.
  std::vector<cl_short> dx(4, 42);
  const auto shorts = [&](void *plane) {
    const auto row = layout(4, 1, 8, 2);
    return vxCreateImageFromHandle(context, VX_DF_IMAGE_S16, &row, &plane, VX_MEMORY_TYPE_HOST);
  };
  CHECK(vxuSobel3x3(context, in, shorts(dx.data()), shorts(nullptr)) == VX_ERROR_NO_MEMORY);
  CHECK(vxuSobel3x3(context, in, shorts(nullptr), shorts(dx.data())) == VX_ERROR_NO_MEMORY);
  CHECK(dx == std::vector<cl_short>(4, 42));
}

TEST_CASE_METHOD(Scene, "writing a region keeps what the program wrote to the other pixels") {
  Bytes memory(4, 1);
  vx_image whole = image_at(context, memory.data(), 4, 1, 4), part = region(whole, {0, 0, 2, 1});
  add(whole, 1, image(4, 1));
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  memory[3] = 2;
  const vx_pixel_value_t zero{};
  REQUIRE(vxSetImagePixelValues(part, &zero) == VX_SUCCESS);
  CHECK(memory == Bytes{0, 0, 1, 2});

  memory[3] = 3;
  const kb::buffer<cl_uchar> source(counting(2, 7));
  REQUIRE(copy_image(part, source.handle(), VX_WRITE_ONLY, VX_MEMORY_TYPE_OPENCL_BUFFER) ==
          VX_SUCCESS);
  CHECK(memory == Bytes{7, 8, 1, 3});

  memory[3] = 4;
  vx_map_id id = 0;
  vx_imagepatch_addressing_t found{};
  void *buffer = nullptr;
  REQUIRE(vxMapImagePatch(part, nullptr, 0, &id, &found, &buffer, VX_READ_AND_WRITE,
                          VX_MEMORY_TYPE_OPENCL_BUFFER, 0) == VX_SUCCESS);
  REQUIRE(vxUnmapImagePatch(part, id) == VX_SUCCESS);
  CHECK(memory == Bytes{7, 8, 1, 4});
}

TEST_CASE_METHOD(Scene, "a single row needs no stride") {
  Bytes in = counting(4), out(4);
  REQUIRE(vxuNot(context, image_at(context, in.data(), 4, 1, 0),
                 image_at(context, out.data(), 4, 1, 0)) == VX_SUCCESS);
  CHECK(out == Bytes{255, 254, 253, 252});
}
