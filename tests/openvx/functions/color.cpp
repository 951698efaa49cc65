// Colour conversion, channels, and a frame's way to a tensor.
#include "openvx/functions/pictures.hpp"

using namespace kernelbind::test;

namespace {

struct Frames : Pictures {
  /// An image of the format with the three channels below.
  vx_image frame(vx_df_image format) const {
    vx_image made = blank(format);
    REQUIRE(vxuChannelCombine(context, luma, blue, red, nullptr, made) == VX_SUCCESS);
    return made;
  }

  Picture channel(vx_image of, vx_enum which, int shrink = 1) const {
    vx_image plane = blank(VX_DF_IMAGE_U8, picture_width / shrink, picture_height / shrink);
    REQUIRE(vxuChannelExtract(context, of, which, plane) == VX_SUCCESS);
    return Picture(plane);
  }

  Picture luma = noise();
  Picture blue = noise(VX_DF_IMAGE_U8, picture_width / 2, picture_height / 2);
  Picture red = noise(VX_DF_IMAGE_U8, picture_width / 2, picture_height / 2);
};

} // namespace

TEST_CASE_METHOD(Frames, "YUV to RGB and back", "[functions]") {
  const bool is_video = GENERATE(false, true);
  const double kr = is_video ? 0.299 : 0.2126, kb = is_video ? 0.114 : 0.0722;
  const double black = is_video ? 16 : 0, y_span = is_video ? 219.0 / 255 : 1,
               c_span = is_video ? 224.0 / 255 : 1;
  vx_image yuv = frame(is_video ? VX_DF_IMAGE_IYUV : VX_DF_IMAGE_NV12),
           rgb = blank(VX_DF_IMAGE_RGB);
  if (is_video) {
    const vx_enum space = VX_COLOR_SPACE_BT601_625, range = VX_CHANNEL_RANGE_RESTRICTED;
    vxSetImageAttribute(yuv, VX_IMAGE_SPACE, &space, sizeof space);
    vxSetImageAttribute(rgb, VX_IMAGE_SPACE, &space, sizeof space);
    REQUIRE(vxSetImageAttribute(yuv, VX_IMAGE_RANGE, &range, sizeof range) == VX_SUCCESS);
  }
  vx_status status = vxuColorConvert(context, yuv, rgb);
  const Picture r = channel(rgb, VX_CHANNEL_R), g = channel(rgb, VX_CHANNEL_G),
                b = channel(rgb, VX_CHANNEL_B);
  const auto mix = [&](double of_pb, double of_pr) {
    return [&, of_pb, of_pr](int x, int y) {
      const double chroma = of_pb * (blue(x / 2, y / 2) - 128) + of_pr * (red(x / 2, y / 2) - 128);
      return std::clamp((luma(x, y) - black) / y_span + chroma / c_span, 0.0, 255.0);
    };
  };
  expect_pixels(status, r, mix(0, 2 * (1 - kr)), 0.51);
  expect_pixels(status, g,
                mix(-2 * kb * (1 - kb) / (1 - kr - kb), -2 * kr * (1 - kr) / (1 - kr - kb)), 0.51);
  expect_pixels(status, b, mix(2 * (1 - kb), 0), 0.51);

  status = vxuColorConvert(context, rgb, yuv);
  const auto brightness = [&](int x, int y) {
    return kr * r(x, y) + (1 - kr - kb) * g(x, y) + kb * b(x, y);
  };
  expect_pixels(
      status, channel(yuv, VX_CHANNEL_Y),
      [&](int x, int y) { return black + y_span * brightness(x, y); }, 0.51);
  expect_pixels(
      status, channel(yuv, VX_CHANNEL_V, 2),
      [&](int x, int y) {
        double sum = 0;
        for (const int row : {2 * y, 2 * y + 1})
          for (const int column : {2 * x, 2 * x + 1})
            sum += (r(column, row) - brightness(column, row)) / (2 * (1 - kr));
        return 128 + c_span * sum / 4;
      },
      1.26);
}

TEST_CASE_METHOD(Frames, "a frame becomes a network's input in one node", "[functions]") {
  const vx_size dims[] = {50, 4, 3, 1}, origin[] = {0, 0, 0, 0}, strides[] = {4, 200, 800, 2400};
  const vx_float32 mean[] = {120, 110, 100}, norm[] = {50, 60, 70};
  vx_image nv12 = frame(VX_DF_IMAGE_NV12), rgb = blank(VX_DF_IMAGE_RGB);
  vx_tensor tensor = vxCreateTensor(context, 4, dims, VX_TYPE_FLOAT32, 0);
  kb_openvx_image_to_tensor_node(graph, nv12, mean, norm, tensor);
  vxColorConvertNode(graph, nv12, rgb);
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  std::vector<float> result(600);
  vxCopyTensorPatch(tensor, 4, origin, dims, strides, result.data(), VX_READ_ONLY,
                    VX_MEMORY_TYPE_HOST);
  double worst = 0;
  auto value = result.begin();
  for (int index = 0; index < 3; ++index) {
    const Picture plane = channel(rgb, VX_CHANNEL_0 + index);
    for (int y = 0; y < 4; ++y)
      for (int x = 0; x < 50; ++x)
        worst = std::max(worst, std::abs(*value++ - (plane.bilinear(1.6 * x + 0.3, 1.5 * y + 0.25) -
                                                     mean[index]) /
                                                        norm[index]));
  }
  CHECK(worst < 1e-3);
}

TEST_CASE_METHOD(Frames, "a channel that no longer fits the output is refused", "[functions]") {
  vx_enum which = VX_CHANNEL_U;
  vx_scalar choice = vxCreateScalar(context, VX_TYPE_ENUM, &which);
  vx_node node =
      vxChannelExtractNode(graph, frame(VX_DF_IMAGE_NV12), which, region(u8, {0, 0, 40, 3}));
  vxSetParameterByIndex(node, 1, reference(choice));
  REQUIRE(vxProcessGraph(graph) == VX_SUCCESS);
  which = VX_CHANNEL_Y;
  vxCopyScalar(choice, &which, VX_WRITE_ONLY, VX_MEMORY_TYPE_HOST);
  CHECK(vxProcessGraph(graph) == VX_ERROR_INVALID_PARAMETERS);
  CHECK_THAT(log, contains("argument 2 does not suit"));
}
