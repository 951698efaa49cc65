// Images of random pixels, and comparisons with formulas.
#pragma once

#include "openvx/scene.hpp"

#include <VX/vxu.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace kernelbind::test {

/// Rows long enough for the tuned kernels' wide paths.
inline constexpr int picture_width = 80, picture_height = 6;

/// A copy of a U8 or S16 image.
struct Picture {
  explicit Picture(vx_image of) : image(of) {
    const vx_rectangle_t all = all_of(image);
    width = static_cast<int>(all.end_x);
    height = static_cast<int>(all.end_y);
    vx_df_image format = 0;
    vxQueryImage(image, VX_IMAGE_FORMAT, &format, sizeof format);
    if (format == VX_DF_IMAGE_U8) {
      const Bytes bytes = pixels_of(image);
      values.assign(bytes.begin(), bytes.end());
      return;
    }
    values.resize(size_t{all.end_x} * all.end_y);
    const auto packed = layout(all.end_x, all.end_y, 2 * width, 2);
    REQUIRE(vxCopyImagePatch(image, &all, 0, &packed, values.data(), VX_READ_ONLY,
                             VX_MEMORY_TYPE_HOST) == VX_SUCCESS);
  }

  /// Outside the image, the edge repeats unless `border` is a value.
  int operator()(int x, int y, int border = -1) const {
    const int column = std::clamp(x, 0, width - 1), row = std::clamp(y, 0, height - 1);
    const int index = row * width + column;
    return border >= 0 && (column != x || row != y) ? border : values[static_cast<size_t>(index)];
  }

  double bilinear(double x, double y, int border = -1) const {
    double sum = 0;
    for (const double column : {std::floor(x), std::floor(x) + 1})
      for (const double row : {std::floor(y), std::floor(y) + 1})
        sum += (1 - std::abs(x - column)) * (1 - std::abs(y - row)) *
               (*this)(static_cast<int>(column), static_cast<int>(row), border);
    return sum;
  }

  operator vx_image() const { return image; }

  vx_image image;
  int width, height;
  std::vector<vx_int16> values;
};

/// Checks that a function succeeded, and that its output follows the formula.
inline void expect_pixels(vx_status status, vx_image output,
                          const std::function<double(int, int)> &formula, double tolerance = 0) {
  INFO(Scene::log);
  REQUIRE(status == VX_SUCCESS);
  const Picture result(output);
  for (int y = 0; y < result.height; ++y)
    for (int x = 0; x < result.width; ++x)
      if (!(std::abs(result(x, y) - formula(x, y)) <= tolerance))
        FAIL("(" << x << ", " << y << ") is " << result(x, y) << ", not " << formula(x, y));
}

struct Pictures : Scene {
  vx_image blank(vx_df_image format = VX_DF_IMAGE_U8, int width = picture_width,
                 int height = picture_height) const {
    return vxCreateImage(context, static_cast<vx_uint32>(width), static_cast<vx_uint32>(height),
                         format);
  }

  Picture noise(vx_df_image format = VX_DF_IMAGE_U8, int width = picture_width,
                int height = picture_height) {
    vx_image made = blank(format, width, height);
    const int size = format == VX_DF_IMAGE_U8 ? 1 : 2;
    const vx_rectangle_t all = all_of(made);
    Bytes bytes(size_t{2} * all.end_x * all.end_y);
    std::ranges::generate(bytes, [&] { return static_cast<cl_uchar>(random()); });
    const auto packed = layout(all.end_x, all.end_y, size * width, size);
    REQUIRE(vxCopyImagePatch(made, &all, 0, &packed, bytes.data(), VX_WRITE_ONLY,
                             VX_MEMORY_TYPE_HOST) == VX_SUCCESS);
    return Picture(made);
  }

  vx_scalar real(vx_float32 value) const {
    return vxCreateScalar(context, VX_TYPE_FLOAT32, &value);
  }

  /// A value, or -1 to repeat the edge.
  void set_border(int value) const {
    vx_border_t border{value < 0 ? VX_BORDER_REPLICATE : VX_BORDER_CONSTANT, {}};
    border.constant_value.U8 = static_cast<vx_uint8>(value);
    REQUIRE(vxSetContextAttribute(context, VX_CONTEXT_IMMEDIATE_BORDER, &border, sizeof border) ==
            VX_SUCCESS);
  }

  std::minstd_rand random{7};
  vx_image u8 = blank(), s16 = blank(VX_DF_IMAGE_S16); ///< For results.
};

} // namespace kernelbind::test
