// The functions of single pixels, against the specification's formulas.
#include "openvx/functions/pictures.hpp"

#include <numbers>

using namespace kernelbind::test;

TEST_CASE_METHOD(Pictures, "arithmetic wraps or saturates", "[functions]") {
  const Picture a = noise(), b = noise(), c = noise(VX_DF_IMAGE_S16), d = noise(VX_DF_IMAGE_S16);
  expect_pixels(vxuAdd(context, a, b, VX_CONVERT_POLICY_WRAP, u8), u8,
                [&](int x, int y) { return (a(x, y) + b(x, y)) % 256; });
  expect_pixels(vxuAdd(context, a, b, VX_CONVERT_POLICY_SATURATE, u8), u8,
                [&](int x, int y) { return std::min(a(x, y) + b(x, y), 255); });
  expect_pixels(vxuSubtract(context, a, c, VX_CONVERT_POLICY_WRAP, s16), s16,
                [&](int x, int y) { return static_cast<vx_int16>(a(x, y) - c(x, y)); });
  expect_pixels(vxuAbsDiff(context, c, d, s16), s16,
                [&](int x, int y) { return std::min(std::abs(c(x, y) - d(x, y)), 32767); });
  expect_pixels(vxuWeightedAverage(context, a, real(0.25F), b, u8), u8,
                [&](int x, int y) { return (a(x, y) + 3 * b(x, y)) / 4; });

  for (const float scale : {0.0F, 0.5F, 1.0F / 255, 1.0F / 32768, 3.0F}) {
    const auto exact = [&](int x, int y) { return double{scale} * c(x, y) * b(x, y); };
    expect_pixels(vxuMultiply(context, c, b, scale, VX_CONVERT_POLICY_WRAP,
                              VX_ROUND_POLICY_TO_NEAREST_EVEN, s16),
                  s16,
                  [&](int x, int y) { return static_cast<vx_int16>(std::lrint(exact(x, y))); });
    expect_pixels(
        vxuMultiply(context, c, b, scale, VX_CONVERT_POLICY_SATURATE, VX_ROUND_POLICY_TO_ZERO, s16),
        s16, [&](int x, int y) { return std::clamp(std::trunc(exact(x, y)), -32768.0, 32767.0); });
  }
}

TEST_CASE_METHOD(Pictures, "bitwise functions, also between regions of one image", "[functions]") {
  const Picture a = noise(), b = noise();
  expect_pixels(vxuAnd(context, a, b, u8), u8, [&](int x, int y) { return a(x, y) & b(x, y); });
  expect_pixels(vxuOr(context, a, b, u8), u8, [&](int x, int y) { return a(x, y) | b(x, y); });
  expect_pixels(vxuXor(context, a, b, u8), u8, [&](int x, int y) { return a(x, y) ^ b(x, y); });
  expect_pixels(vxuNot(context, region(a, {1, 0, 38, 3}), region(a, {41, 2, 78, 5})), a,
                [&](int x, int y) {
                  return x >= 41 && x < 78 && y >= 2 && y < 5 ? 255 - a(x - 40, y - 2) : a(x, y);
                });
}

TEST_CASE_METHOD(Pictures, "the magnitude and the phase of a gradient", "[functions]") {
  const Picture a = noise(VX_DF_IMAGE_S16), b = noise(VX_DF_IMAGE_S16);
  expect_pixels(vxuMagnitude(context, a, b, s16), s16, [&](int x, int y) {
    return std::min(std::round(std::hypot(a(x, y), b(x, y))), 32767.0);
  });
  expect_pixels(
      vxuPhase(context, a, b, u8), u8,
      [&](int x, int y) {
        const double angle = std::atan2(b(x, y), a(x, y)) * 128 / std::numbers::pi;
        return angle < -0.5 ? angle + 256 : angle;
      },
      0.501);
}

TEST_CASE_METHOD(Pictures, "thresholds, tables and depths", "[functions]") {
  const Picture a = noise(), c = noise(VX_DF_IMAGE_S16);
  vx_pixel_value_t lower{}, upper{};
  lower.U8 = static_cast<vx_uint8>(std::min(a(0, 0), a(1, 0)));
  upper.U8 = static_cast<vx_uint8>(std::max(a(0, 0), a(1, 0)));
  vx_threshold above =
      vxCreateThresholdForImage(context, VX_THRESHOLD_TYPE_BINARY, VX_DF_IMAGE_U8, VX_DF_IMAGE_U8);
  vxCopyThresholdValue(above, &lower, VX_WRITE_ONLY, VX_MEMORY_TYPE_HOST);
  expect_pixels(vxuThreshold(context, a, above, u8), u8,
                [&](int x, int y) { return a(x, y) > lower.U8 ? 255 : 0; });
  vx_threshold within =
      vxCreateThresholdForImage(context, VX_THRESHOLD_TYPE_RANGE, VX_DF_IMAGE_U8, VX_DF_IMAGE_U8);
  vxCopyThresholdRange(within, &lower, &upper, VX_WRITE_ONLY, VX_MEMORY_TYPE_HOST);
  expect_pixels(vxuThreshold(context, a, within, u8), u8,
                [&](int x, int y) { return a(x, y) < lower.U8 || a(x, y) > upper.U8 ? 0 : 255; });

  vx_lut table = vxCreateLUT(context, VX_TYPE_UINT8, 200);
  vxCopyLUT(table, counting(200, 9).data(), VX_WRITE_ONLY, VX_MEMORY_TYPE_HOST);
  expect_pixels(vxuTableLookup(context, a, table, u8), u8,
                [&](int x, int y) { return std::min(a(x, y), 199) + 9; });
  expect_pixels(vxuConvertDepth(context, c, u8, VX_CONVERT_POLICY_SATURATE, 6), u8,
                [&](int x, int y) { return std::clamp(c(x, y) >> 6, 0, 255); });
}

TEST_CASE_METHOD(Pictures, "a view of a fixed-point tensor converts to floats", "[functions]") {
  const vx_size dims[] = {5, 4, 3}, origin[] = {0, 0, 0}, start[] = {1, 1, 1},
                strides[] = {2, 10, 40};
  const vx_size view_dims[] = {4, 3, 2}, float_strides[] = {4, 16, 48};
  std::vector<vx_int16> given(60);
  std::iota(given.begin(), given.end(), vx_int16{-30});
  vx_tensor whole = vxCreateTensor(context, 3, dims, VX_TYPE_INT16, 8);
  vx_tensor output = vxCreateTensor(context, 3, view_dims, VX_TYPE_FLOAT32, 0);
  vxCopyTensorPatch(whole, 3, origin, dims, strides, given.data(), VX_WRITE_ONLY,
                    VX_MEMORY_TYPE_HOST);
  REQUIRE(vxuTensorConvertDepth(context, vxCreateTensorFromView(whole, 3, start, dims),
                                VX_CONVERT_POLICY_WRAP, real(4), real(1), output) == VX_SUCCESS);
  std::vector<float> result(24);
  vxCopyTensorPatch(output, 3, origin, view_dims, float_strides, result.data(), VX_READ_ONLY,
                    VX_MEMORY_TYPE_HOST);
  for (size_t i = 0; i < result.size(); ++i)
    CHECK(std::abs(result[i] - (given[26 + i % 4 + i / 4 % 3 * 5 + i / 12 * 20] / 256.0 - 1) / 4) <
          1e-6);
}

TEST_CASE_METHOD(Pictures, "a function refuses wrong arguments, and says why", "[functions]") {
  const auto refused = [](vx_status status, vx_status wanted, const char *reason) {
    CHECK(status == wanted);
    CHECK_THAT(log, contains(reason));
  };
  vx_image a = blank(), rgb = blank(VX_DF_IMAGE_RGB);
  refused(vxuNot(context, s16, u8), VX_ERROR_INVALID_FORMAT, "argument 0 has the format S016");
  refused(vxuAdd(context, a, s16, VX_CONVERT_POLICY_WRAP, u8), VX_ERROR_INVALID_FORMAT,
          "must have S016");
  refused(vxuAnd(context, a, image(), u8), VX_ERROR_INVALID_DIMENSION, "is 4x4, but must be 80x6");
  refused(vxuAdd(context, a, a, 0, u8), VX_ERROR_INVALID_VALUE, "VX_CONVERT_POLICY_WRAP");
  refused(vxuWeightedAverage(context, a, real(NAN), a, u8), VX_ERROR_INVALID_VALUE, "from 0 to 1");
  refused(vxuConvertDepth(context, a, s16, VX_CONVERT_POLICY_WRAP, 8), VX_ERROR_INVALID_VALUE,
          "the shift is 8");
  refused(vxuChannelExtract(context, rgb, VX_CHANNEL_A, u8), VX_ERROR_INVALID_VALUE,
          "has no channel");
  refused(vxuChannelCombine(context, a, a, nullptr, nullptr, rgb), VX_ERROR_NOT_SUFFICIENT,
          "argument 2");
  refused(vxuTableLookup(context, a, vxCreateLUT(context, VX_TYPE_INT16, 4), u8),
          VX_ERROR_INVALID_TYPE, "argument 1");
  const vx_enum space = VX_COLOR_SPACE_BT601_625;
  vxSetImageAttribute(rgb, VX_IMAGE_SPACE, &space, sizeof space);
  refused(vxuColorConvert(context, rgb, blank(VX_DF_IMAGE_NV12)), VX_ERROR_NOT_SUPPORTED,
          "VX_IMAGE_SPACE");
}
