// Each entry's semantics against a reference on the host, which is written in another way: by
// scattering and with padded copies, or as values worked out by hand.
#include "builtins/common.hpp"

#include <algorithm>
#include <cmath>

using namespace kernelbind::test;
using std::vector;

namespace {

template <class Out, class Kernel, class In, class... Rest>
vector<Out> map_over(Kernel kernel, const vector<In> &first, const Rest &...rest) {
  const Chosen chosen(kernel.handle(), "semantics");
  const kb::buffer<Out> output(first.size());
  kernel(kb::launch(first.size()), kb::buffer<In>(first), kb::buffer<In>(rest)..., output);
  return output.read();
}

template <class T>
void check_wrapping(auto add, auto multiply) {
  constexpr T most = std::numeric_limits<T>::max(), least = std::numeric_limits<T>::min();
  const vector<T> a{most, least, least, 7, most}, b{1, -1, least, -9, most};
  CHECK(map_over<T>(add, a, b) == vector<T>{least, most, 0, -2, -2});
  CHECK(map_over<T>(multiply, a, b) == vector<T>{most, least, 0, -63, 1});
}

/// Small multiples of a quarter, whose sums are exact in float.
vector<float> quarters(std::size_t count, int seed) {
  return tabulate<float>(count, [&](int i) { return ((i * i + seed * i + seed) % 17 - 8) / 4.0; });
}

/// For normal numbers and zero, to nearest even.
vector<cl_half> halves(const vector<float> &values) {
  return tabulate<cl_half>(values.size(), [&](int i) {
    int exponent = 0;
    const long fraction = std::lrint(std::frexp(std::abs(values[i]), &exponent) * 2048);
    return values[i] == 0 ? 0 : (values[i] < 0) * 0x8000 + (exponent + 13) * 1024 + fraction;
  });
}

struct Convolution {
  int n = 2, c = 4, h = 7, w = 9, k = 6, groups = 2, filt_h = 2, filt_w = 3;
  int stride_h = 2, stride_w = 1, dilation_h = 3, dilation_w = 2, top = 1, left = 2;
  int bottom = 1, right = 2;
  int filt_c = c / groups;
  int out_h = (top + h + bottom - (filt_h - 1) * dilation_h - 1) / stride_h + 1;
  int out_w = (left + w + right - (filt_w - 1) * dilation_w - 1) / stride_w + 1;
  vector<float> input = quarters(n * c * h * w, 3);
  vector<float> weights = quarters(k * filt_c * filt_h * filt_w, 5);
  vector<float> before = quarters(n * k * out_h * out_w, 7);

  /// Sends each element of the input to the outputs that see it.
  vector<float> sums() const {
    vector<float> sum(before.size());
    for (int at = 0; at < std::ssize(input); ++at)
      for (int tap = 0; tap < std::ssize(weights); ++tap) {
        const int filter = tap / (filt_c * filt_h * filt_w), image = at / (c * h * w);
        const int channel = filter / (k / groups) * filt_c + tap / (filt_h * filt_w) % filt_c;
        const int y = at / w % h + top - tap / filt_w % filt_h * dilation_h;
        const int x = at % w + left - tap % filt_w * dilation_w;
        if (at / (h * w) % c == channel && y >= 0 && x >= 0 && y % stride_h == 0 &&
            x % stride_w == 0 && y / stride_h < out_h && x / stride_w < out_w)
          sum[((image * k + filter) * out_h + y / stride_h) * out_w + x / stride_w] +=
              input[at] * weights[tap];
      }
    return sum;
  }

  template <class T>
  vector<T> plain(auto kernel, auto convert, const vector<float> &initial, float beta) const {
    const Chosen chosen(kernel.handle(), "semantics");
    const kb::buffer<T> output(convert(initial));
    kernel(kb::launch(out_w, out_h, n * k), kb::buffer<T>(convert(input)),
           kb::buffer<T>(convert(weights)), output, n, c, h, w, k, filt_c, filt_h, filt_w, stride_h,
           stride_w, dilation_h, dilation_w, top, left, groups, 33.25F, beta);
    return output.read();
  }
};

vector<float> channels_last(const vector<float> &planes, int channels, int area) {
  return tabulate<float>(planes.size(), [&](int i) {
    return planes[(i / (channels * area) * channels + i % channels) * area + i / channels % area];
  });
}

double activated(double v, int activation, double a, double b) {
  const double results[] = {v,
                            v > 0 ? v : 0,
                            v > 0 ? v : a * v,
                            std::clamp(v, a, b),
                            0.5 + 0.5 * std::tanh(v / 2),
                            std::clamp(a * v + b, 0.0, 1.0),
                            v * std::clamp(v + 3, 0.0, 6.0) / 6};
  return results[activation];
}

} // namespace

TEST_CASE("integers wrap") {
  check_wrapping<cl_char>(nn::pocl_arith_add_i8, nn::pocl_arith_mul_i8);
  check_wrapping<cl_short>(nn::pocl_arith_add_i16, nn::pocl_arith_mul_i16);
  check_wrapping<cl_int>(nn::pocl_arith_add_i32, nn::pocl_arith_mul_i32);
  const vector<cl_char> bytes{-128, 0, 127};
  CHECK(map_over<cl_char>(nn::pocl_copy_i8, bytes) == bytes);
}

TEST_CASE("floats round to nearest even") {
  const vector<float> a{0x1p24F, 0x1p24F, 3e38F, -1.5F}, b{1, 3, 3e38F, 0.25F};
  CHECK(map_over<float>(nn::pocl_arith_add_f32, a, b) ==
        vector<float>{0x1p24F, 0x1p24F + 4, INFINITY, -1.25F});
  CHECK(map_over<float>(nn::pocl_arith_mul_f32, a, b) ==
        vector<float>{0x1p24F, 0x3p24F, INFINITY, -0.375F});

  const vector<float> sizes = map_over<float>(nn::pocl_arith_abs_f32, vector<float>{-0.0F, -2, 3});
  CHECK(sizes == vector<float>{0, 2, 3});
  CHECK(!std::signbit(sizes[0]));
  const vector<float> roots = map_over<float>(nn::pocl_arith_sqrt_f32, vector<float>{2, 0, -1});
  CHECK(std::abs(roots[0] - std::sqrt(2.0)) <= 3 * 0x1p-23);
  CHECK(roots[1] == 0);
  CHECK(std::isnan(roots[2]));
}

TEST_CASE("matrix products") {
  // [1 2 3; 4 5 6] [1 0 -1 2; 0 1 1 -2; 2 1 0 0.5] = [7 5 1 -0.5; 16 11 1 1]
  const kb::buffer<float> product(8);
  const Chosen rows(nn::pocl_sgemm_local_f32.handle(), "semantics");
  nn::pocl_sgemm_local_f32(kb::launch(4, 2), kb::buffer<float>(vector<float>{1, 2, 3, 4, 5, 6}),
                           kb::buffer<float>(vector<float>{1, 0, -1, 2, 0, 1, 1, -2, 2, 1, 0, 0.5}),
                           product, 2, 4, 3);
  CHECK(product.read() == vector<float>{7, 5, 1, -0.5, 16, 11, 1, 1});

  const Chosen columns(nn::pocl_sgemm_tensor_f16f16f32.handle(), "semantics");
  nn::pocl_sgemm_tensor_f16f16f32(
      kb::launch(4, 2), kb::buffer<cl_half>(halves({1, 4, 2, 5, 3, 6})),
      kb::buffer<cl_half>(halves({1, 0, 2, 0, 1, 1, -1, 1, 0, 2, -2, 0.5})), product, 2, 4, 3);
  CHECK(product.read() == vector<float>{7, 16, 5, 11, 1, 1, -0.5, 1});
}

TEST_CASE("convolution with groups, strides and dilation") {
  const Convolution layer;
  const vector<float> sums = layer.sums();
  const auto expected = [&](float beta) {
    return tabulate<float>(sums.size(),
                           [&](int i) { return 33.25F * sums[i] + beta * layer.before[i]; });
  };
  const auto same = [](const vector<float> &values) { return values; };
  CHECK(layer.plain<float>(nn::pocl_dnn_conv2d_nchw_f32, same, layer.before, -2) == expected(-2));
  CHECK(layer.plain<float>(nn::pocl_dnn_conv2d_nchw_f32, same, vector<float>(sums.size(), NAN),
                           0) == expected(0));
  CHECK(layer.plain<cl_half>(nn::pocl_dnn_conv2d_nchw_f16, halves, layer.before, -2) ==
        halves(expected(-2)));
}

TEST_CASE("fused convolution, in both layouts and with each activation") {
  const Convolution l{.bottom = 3, .right = 0};
  const vector<float> sums = l.sums(), bias = quarters(l.k, 2);
  const int area = l.out_h * l.out_w;
  const auto check = [&](auto kernel, auto arrange) {
    const Chosen chosen(kernel.handle(), "semantics");
    for (int activation = 0; activation <= 6; ++activation) {
      const int adds = activation % 2;
      const kb::buffer<float> output(arrange(l.before, l.k, area));
      kernel(kb::launch(), kb::buffer<float>(arrange(l.input, l.c, l.h * l.w)),
             kb::buffer<float>(l.weights), kb::buffer<float>(bias), output, output, l.n, l.c, l.h,
             l.w, l.k, l.filt_c, l.filt_h, l.filt_w, l.stride_h, l.stride_w, l.dilation_h,
             l.dilation_w, l.top, l.left, l.bottom, l.right, l.groups, adds, activation, 0.25F,
             0.5F);
      const auto value = [&](int i) {
        return activated(sums[i] + bias[i / area % l.k] + adds * l.before[i], activation, 0.25,
                         0.5);
      };
      CHECK_THAT(output.read(),
                 Catch::Matchers::Approx(arrange(tabulate<float>(sums.size(), value), l.k, area))
                     .margin(1e-5));
    }
  };
  check(nn::kernelbind_dnn_conv2d_fused_nchw_f32, [](auto planes, int, int) { return planes; });
  check(nn::kernelbind_dnn_conv2d_fused_nhwc_f32, channels_last);
}

TEST_CASE("quantised layers round halves up, and saturate") {
  using Bytes = kb::buffer<cl_char>;
  using Ints = kb::buffer<cl_int>;
  // Two planes of 2 x 5. Windows of 2 x 1 lie three columns apart.
  const Bytes input(
      vector<cl_char>{1, 2, 99, 3, 4, 5, 6, 99, 7, 8, -1, -2, 99, 10, 20, -5, -9, 99, -128, -128});
  const Bytes output(8);
  nn::pocl_dnn_conv2d_nchw_relu_i8(
      kb::launch(2, 2, 2), input, Bytes(vector<cl_char>{1, 2, 0, 1, 10, 0, -1, 0}), output,
      Ints(vector<cl_int>{2, 0}), Ints(vector<cl_int>{1, 3}), Ints(vector<cl_int>{1, 0}),
      Bytes(vector<cl_char>{-128, 1}), 2, 1, 3, 1, 2);
  // The sums are 5 33 10 -103, then 11 20 55 198.
  CHECK(output.read() == vector<cl_char>{-125, -111, -123, -128, 34, 61, 127, 127});

  nn::pocl_dnn_maxpool_i8(kb::launch(2, 2, 2), input, output, 2, 1, 3, 1);
  CHECK(output.read() == vector<cl_char>{2, 4, 6, 8, -1, 20, -5, -128});

  const Bytes dense(4);
  nn::pocl_dnn_dense_relu_i8(kb::launch(4), Bytes(vector<cl_char>{3, -2}),
                             Bytes(vector<cl_char>{1, 1, -5, 0, 127, -128, 1, 0}), dense,
                             Ints(vector<cl_int>{1, 0, 0, INT32_MAX}), 3U << 30, 32, 4, 10, 2);
  // The sums are 2, -15, 637, and one that wraps; the scale is 3/4.
  CHECK(dense.read() == vector<cl_char>{-4, -6, 127, -6});
}

TEST_CASE("images are sampled at the centres of pixels, and edges replicate") {
  const kb::buffer<cl_uchar> image(vector<cl_uchar>{0, 10, 20, 30, 40, 50, 60, 70, //
                                                    255, 0, 1, 2, 3, 100, 5, 6});
  const kb::buffer<cl_uchar> output(16);
  nn::khronos_openvx_scale_image_nn_u8(kb::launch(2, 4, 2), image, output, 2.0F, 0.5F, 4, 2);
  CHECK(output.read() ==
        vector<cl_uchar>{10, 30, 10, 30, 50, 70, 50, 70, 0, 2, 0, 2, 100, 6, 100, 6});
  nn::khronos_openvx_scale_image_bl_u8(kb::launch(2, 4, 2), image, output, 2.0F, 0.5F, 4, 2);
  CHECK(output.read() ==
        vector<cl_uchar>{5, 25, 15, 35, 35, 55, 45, 65, 128, 2, 108, 2, 70, 4, 52, 6});

  const kb::buffer<float> converted(16);
  const Chosen chosen(nn::khronos_openvx_tensor_convert_depth_u8_f32.handle(), "semantics");
  nn::khronos_openvx_tensor_convert_depth_u8_f32(kb::launch(4, 2, 2), image, converted, 4.0F,
                                                 10.0F);
  CHECK_THAT(converted.read(),
             Catch::Matchers::Approx(vector<float>{-2.5, 0, 2.5, 5, 7.5, 10, 12.5, 15, 61.25, -2.5,
                                                   -2.25, -2, -1.75, 22.5, -1.25, -1}));
}
