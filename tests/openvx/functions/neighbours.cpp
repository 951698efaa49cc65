// Filters, scaling and warps, against the specification's formulas.
#include "openvx/functions/pictures.hpp"

#include <array>

using namespace kernelbind::test;

TEST_CASE_METHOD(Pictures, "filters, with each border", "[functions]") {
  const Picture a = noise();
  const int border = GENERATE(-1, 200);
  set_border(border);
  const auto weighted = [&](std::array<int, 9> weights, int divisor) {
    return [=, &a](int x, int y) {
      int sum = 0;
      for (int i = 0; const int weight : weights) {
        sum += weight * a(x + i % 3 - 1, y + i / 3 - 1, border);
        ++i;
      }
      return sum / divisor;
    };
  };
  const auto ranked = [&](size_t rank) {
    return [=, &a](int x, int y) {
      std::vector<int> window;
      for (const int down : {-1, 0, 1})
        for (const int across : {-1, 0, 1})
          window.push_back(a(x + across, y + down, border));
      std::ranges::sort(window);
      return window[rank];
    };
  };
  expect_pixels(vxuBox3x3(context, a, u8), u8, weighted({1, 1, 1, 1, 1, 1, 1, 1, 1}, 9));
  expect_pixels(vxuGaussian3x3(context, a, u8), u8, weighted({1, 2, 1, 2, 4, 2, 1, 2, 1}, 16));
  expect_pixels(vxuErode3x3(context, a, u8), u8, ranked(0));
  expect_pixels(vxuMedian3x3(context, a, u8), u8, ranked(4));
  expect_pixels(vxuDilate3x3(context, a, u8), u8, ranked(8));
  vx_image dy = blank(VX_DF_IMAGE_S16);
  const vx_status status = vxuSobel3x3(context, a, s16, dy);
  expect_pixels(status, s16, weighted({-1, 0, 1, -2, 0, 2, -1, 0, 1}, 1));
  expect_pixels(status, dy, weighted({-1, -2, -1, 0, 0, 0, 1, 2, 1}, 1));

  vx_int16 coefficients[] = {1, 2, 3, 4, 5, -6, -7, -8, 9};
  const vx_uint32 scale = 4;
  vx_convolution convolution = vxCreateConvolution(context, 3, 3);
  vxCopyConvolutionCoefficients(convolution, coefficients, VX_WRITE_ONLY, VX_MEMORY_TYPE_HOST);
  vxSetConvolutionAttribute(convolution, VX_CONVOLUTION_SCALE, &scale, sizeof scale);
  expect_pixels(vxuConvolve(context, a, convolution, s16), s16,
                weighted({9, -8, -7, -6, 5, 4, 3, 2, 1}, 4));
}

TEST_CASE_METHOD(Pictures, "scaling", "[functions]") {
  const Picture a = noise();
  set_border(-1);
  vx_image wide = blank(VX_DF_IMAGE_U8, 240, 2), small = blank(VX_DF_IMAGE_U8, 40, 4);
  expect_pixels(vxuScaleImage(context, a, wide, VX_INTERPOLATION_NEAREST_NEIGHBOR), wide,
                [&](int x, int y) { return a(x / 3, 3 * y + 1); });
  expect_pixels(
      vxuScaleImage(context, a, small, VX_INTERPOLATION_BILINEAR), small,
      [&](int x, int y) { return a.bilinear(2 * x + 0.5, 1.5 * y + 0.25); }, 0.51);
  expect_pixels(
      vxuScaleImage(context, a, small, VX_INTERPOLATION_AREA), small,
      [&](int x, int y) {
        double sum = 0;
        for (const int half_row : {3 * y, 3 * y + 1, 3 * y + 2})
          sum += a(2 * x, half_row / 2) + a(2 * x + 1, half_row / 2);
        return sum / 6;
      },
      0.5);
}

TEST_CASE_METHOD(Pictures, "warps and remapping", "[functions]") {
  const Picture a = noise();
  set_border(90);
  const auto matrix_of = [&](std::vector<float> values) {
    vx_matrix matrix = vxCreateMatrix(context, VX_TYPE_FLOAT32, values.size() / 3, 3);
    vxCopyMatrix(matrix, values.data(), VX_WRITE_ONLY, VX_MEMORY_TYPE_HOST);
    return matrix;
  };
  expect_pixels(
      vxuWarpAffine(context, a, matrix_of({1.25F, 0.0625F, -2, 0.5F, 3, -1}),
                    VX_INTERPOLATION_BILINEAR, u8),
      u8,
      [&](int x, int y) { return a.bilinear(1.25 * x - 2 * y + 3, x / 16.0 + 0.5 * y - 1, 90); },
      0.51);
  expect_pixels(
      vxuWarpPerspective(context, a, matrix_of({2, 0, 0.0625F, 1, 3, 0.125F, -4, 1, 1}),
                         VX_INTERPOLATION_BILINEAR, u8),
      u8,
      [&](int x, int y) {
        const double z = x / 16.0 + y / 8.0 + 1;
        return a.bilinear((2 * x + y - 4) / z, (3 * y + 1) / z, 90);
      },
      0.51);

  vx_coordinates2df_t points[] = {{2.6F, 1.4F},  {-0.4F, 5.4F}, {NAN, 1},
                                  {1, INFINITY}, {-3e38F, 1},   {2, 0}};
  const vx_rectangle_t valid{0, 1, 70, 6};
  vxSetImageValidRectangle(a, &valid);
  const int wanted[] = {a(3, 1), a(0, 5), 90, 90, 90, 90};
  vx_image row = blank(VX_DF_IMAGE_U8, 6, 1);
  const vx_rectangle_t all = all_of(row);
  vx_remap remap = vxCreateRemap(context, picture_width, picture_height, 6, 1);
  vxCopyRemapPatch(remap, &all, sizeof points, points, VX_TYPE_COORDINATES2DF, VX_WRITE_ONLY,
                   VX_MEMORY_TYPE_HOST);
  expect_pixels(vxuRemap(context, a, remap, VX_INTERPOLATION_NEAREST_NEIGHBOR, row), row,
                [&](int x, int) { return wanted[x]; });
}

TEST_CASE_METHOD(Pictures, "without a border, the valid region shrinks", "[functions]") {
  const auto valid_part = [](vx_status status, vx_image of) {
    REQUIRE(status == VX_SUCCESS);
    vx_rectangle_t valid{};
    vxGetValidRegionImage(of, &valid);
    return std::vector{valid.start_x, valid.start_y, valid.end_x, valid.end_y};
  };
  using Edges = std::vector<vx_uint32>;
  vx_image twice = blank(VX_DF_IMAGE_U8, 160, 12);
  CHECK(valid_part(vxuBox3x3(context, noise(), u8), u8) == Edges{1, 1, 79, 5});
  CHECK(valid_part(vxuScaleImage(context, u8, twice, VX_INTERPOLATION_NEAREST_NEIGHBOR), twice) ==
        Edges{2, 2, 158, 10});
  CHECK(valid_part(vxuScaleImage(context, u8, twice, VX_INTERPOLATION_BILINEAR), twice) ==
        Edges{3, 3, 157, 9});
  set_border(-1);
  CHECK(valid_part(vxuSobel3x3(context, u8, s16, nullptr), s16) == Edges{2, 2, 78, 4});
  CHECK(valid_part(vxuBox3x3(context, noise(), u8), u8) == Edges{0, 0, 80, 6});
  CHECK(valid_part(vxuScaleImage(context, u8, twice, VX_INTERPOLATION_BILINEAR), twice) ==
        Edges{0, 0, 160, 12});
}
