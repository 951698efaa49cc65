// The kernels for CPUs, on values that the samples' data never reach.
#include "builtins/common.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

using namespace kernelbind::test;

namespace {

constexpr float endless = std::numeric_limits<float>::infinity();

double smooth_activation(int activation, double v) {
  switch (activation) {
  case 4:
    return 1 / (1 + std::exp(-v));
  case 7:
    return v / (1 + std::exp(-v));
  case 8:
    return v * std::erfc(-v / std::sqrt(2.0)) / 2;
  case 9:
    return v * (1 + std::tanh(0.7978845608 * (v + 0.044715 * v * v * v))) / 2;
  default:
    return std::tanh(v);
  }
}

} // namespace

TEST_CASE("a CPU's smooth activations are accurate at every magnitude") {
  SKIP_UNLESS(platform() == "pocl" || platform() == "intel-cpu", "a CPU");
  std::vector<float> values{0};
  for (int step = -2000; step < 2000; ++step)
    for (const float size : {std::exp2(step / 20.0F), (step + 2000) / 40.0F})
      values.insert(values.end(), {size, -size});
  const int count = static_cast<int>(values.size());
  const kb::buffer<float> input(values), one(std::vector{1.0F}), zero(std::vector{0.0F}),
      output(values.size());
  for (const int activation : {4, 7, 8, 9, 10}) {
    nn::kernelbind_dnn_conv2d_pitched_nhwc_f32(
        kb::launch(), input, one, zero, nullptr, nullptr, output, 1, 1, 1, count, 1, 1, 1, 1, 1, 1,
        1, 1, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, activation, 0.0F, 0.0F, 0);
    REQUIRE(kb::last_implementation() == "cpu_direct");
    const std::vector<float> results = output.read();
    for (int index = 0; index < count; ++index) {
      const double v = values[index], expected = smooth_activation(activation, v);
      const double scale = std::max(std::abs(expected), std::min(std::abs(v), 1.0));
      if (!(std::abs(results[index] - expected) <= 1e-6 * scale))
        FAIL("activation " << activation << " of " << v << " gave " << results[index]);
    }
  }
}

TEST_CASE("attention passes over many masked keys, and tells of a score that is no number") {
  SKIP_UNLESS(platform() == "pocl" || platform() == "intel-cpu", "a CPU");
  const auto &attention = nn::kernelbind_dnn_attention_f32;
  // The queries see the last two keys, none, an infinite score, and a NaN.
  constexpr int keys = 300;
  std::vector<float> mask(4 * keys, -endless);
  mask[keys - 2] = mask[keys - 1] = -1e4F;
  mask[2 * keys] = mask[3 * keys] = 0;
  mask[2 * keys + 150] = endless;
  mask[3 * keys + 150] = std::numeric_limits<float>::quiet_NaN();
  const kb::buffer<float> ones(std::vector<float>(keys, 1)), masks(mask), output(4),
      positions(tabulate<float>(keys, [](int key) { return key; }));
  for (const kb::implementation &way : kb::implementations(attention))
    for (const int nan_to_zero : {0, 1}) {
      if (way.status == KB_IMPLEMENTATION_UNSUITED)
        continue;
      CAPTURE(way.name, nan_to_zero);
      const Chosen chosen(attention.handle(), way.name);
      attention(kb::launch(), ones, ones, positions, masks, output, 1, 1, 4, keys, 1, 1, 0, 0, 0, 1,
                0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, keys, 1.0F, 1, nan_to_zero, 0);
      const std::vector<float> results = output.read();
      CHECK(std::abs(results[0] - (keys - 1.5)) < 1e-3);
      for (const int query : {1, 2, 3})
        CHECK((nan_to_zero ? results[query] == 0 : std::isnan(results[query])));
    }
}

#ifdef HAS_ONEDNN
TEST_CASE("oneDNN serves a network's heavy calls only on request") {
  SKIP_UNLESS(platform() == "pocl" || platform() == "intel-cpu", "a CPU");
  for (const kb_kernel *kernel : {nn::kernelbind_dnn_conv2d_pitched_nhwc_f32.handle(),
                                  nn::kernelbind_dnn_matmul_strided_f32.handle(),
                                  nn::kernelbind_dnn_attention_f32.handle()}) {
    CHECK(kb::implementations(kernel).front().way == std::string("tuned"));
    const cl_int status = kb_verify_builtin(kernel, nullptr, "onednn", 7, nullptr, nullptr);
    INFO(kb_last_error());
    CHECK(status == CL_SUCCESS);
  }
}

TEST_CASE("oneDNN's quantised layer is exact wherever it is offered") {
  const kb_kernel *layer = nn::kernelbind_dnn_conv2d_pitched_nhwc_i8.handle();
  const auto ways = kb::implementations(layer);
  const auto is_onednn = [](const auto &way) { return way.name == std::string("onednn"); };
  SKIP_UNLESS(std::any_of(ways.begin(), ways.end(), is_onednn), "a CPU with VNNI");
  const cl_int status = kb_verify_builtin(layer, nullptr, "onednn", 7, nullptr, nullptr);
  INFO(kb_last_error());
  CHECK(status == CL_SUCCESS);
}
#endif
