// Statistics, which see only the valid region.
#include "openvx/functions/pictures.hpp"

using namespace kernelbind::test;

TEST_CASE_METHOD(Pictures, "statistics of the valid region", "[functions]") {
  const Picture whole = noise(VX_DF_IMAGE_U8, picture_width, 20);
  const vx_rectangle_t valid{3, 1, 78, 19};
  const Picture part(region(whole, valid));
  REQUIRE(vxSetImageValidRectangle(whole, &valid) == VX_SUCCESS);
  const auto pixels_where = [&](auto condition) {
    return static_cast<vx_uint32>(std::ranges::count_if(part.values, condition));
  };
  const auto all = static_cast<double>(part.values.size());
  const auto extremes = std::ranges::minmax(part.values);

  vx_distribution distribution = vxCreateDistribution(context, 7, 20, 200);
  REQUIRE(vxuHistogram(context, whole, distribution) == VX_SUCCESS);
  vx_uint32 bins[7];
  vxCopyDistribution(distribution, bins, VX_READ_ONLY, VX_MEMORY_TYPE_HOST);
  for (int bin = 0; bin < 7; ++bin)
    CHECK(bins[bin] == pixels_where([&](int v) { return v >= 20 && (v - 20) * 7 / 200 == bin; }));

  vx_image equalised = blank(VX_DF_IMAGE_U8, picture_width, 20);
  const double darkest = pixels_where([&](int v) { return v == extremes.min; });
  const vx_status status = vxuEqualizeHist(context, whole, equalised);
  expect_pixels(
      status, region(equalised, {3, 1, 78, 3}),
      [&](int x, int y) {
        return (pixels_where([&](int v) { return v <= part(x, y); }) - darkest) * 255 /
               (all - darkest);
      },
      0.5);

  vx_float32 mean = 0, deviation = 0;
  REQUIRE(vxuMeanStdDev(context, whole, &mean, &deviation) == VX_SUCCESS);
  const double exact_mean = std::accumulate(part.values.begin(), part.values.end(), 0.0) / all;
  const double squares =
      std::inner_product(part.values.begin(), part.values.end(), part.values.begin(), 0.0);
  CHECK(std::abs(mean - exact_mean) < 1e-4);
  CHECK(std::abs(deviation - std::sqrt(squares / all - exact_mean * exact_mean)) < 1e-4);

  vx_uint8 low = 0, high = 0;
  vx_size highs = 0, listed = 0;
  vx_scalar minimum = vxCreateScalar(context, VX_TYPE_UINT8, &low),
            maximum = vxCreateScalar(context, VX_TYPE_UINT8, &high);
  vx_scalar count = vxCreateScalar(context, VX_TYPE_SIZE, &highs);
  vx_array maxima = vxCreateArray(context, VX_TYPE_COORDINATES2D, 2);
  REQUIRE(vxuMinMaxLoc(context, whole, minimum, maximum, nullptr, maxima, nullptr, count) ==
          VX_SUCCESS);
  vxCopyScalar(minimum, &low, VX_READ_ONLY, VX_MEMORY_TYPE_HOST);
  vxCopyScalar(maximum, &high, VX_READ_ONLY, VX_MEMORY_TYPE_HOST);
  vxCopyScalar(count, &highs, VX_READ_ONLY, VX_MEMORY_TYPE_HOST);
  vxQueryArray(maxima, VX_ARRAY_NUMITEMS, &listed, sizeof listed);
  CHECK(low == extremes.min);
  CHECK(high == extremes.max);
  CHECK(highs == pixels_where([&](int v) { return v == high; }));
  REQUIRE(listed == 2);
  vx_coordinates2d_t first{};
  vxCopyArrayRange(maxima, 0, 1, sizeof first, &first, VX_READ_ONLY, VX_MEMORY_TYPE_HOST);
  CHECK(std::ranges::max_element(part.values) - part.values.begin() ==
        (first.y - 1) * 75 + first.x - 3);
}

TEST_CASE_METHOD(Pictures, "a scalar that a node writes is checked at the run", "[functions]") {
  const vx_size dims[] = {4};
  vx_scalar mean = real(0), deviation = real(0);
  vx_image input = noise();
  vxMeanStdDevNode(graph, input, mean, deviation);
  vxTensorConvertDepthNode(graph, vxCreateTensor(context, 1, dims, VX_TYPE_INT16, 0),
                           VX_CONVERT_POLICY_WRAP, deviation, mean,
                           vxCreateTensor(context, 1, dims, VX_TYPE_FLOAT32, 0));
  CHECK(vxProcessGraph(graph) == VX_SUCCESS);
  copy_image(input, Bytes(size_t{picture_width} * picture_height, 9).data(), VX_WRITE_ONLY);
  CHECK(vxProcessGraph(graph) == VX_ERROR_INVALID_VALUE);
  CHECK_THAT(log, contains("must not be zero"));
}
