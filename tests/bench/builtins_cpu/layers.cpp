// A network's heavy calls on a CPU, by the tuned kernels and by the oneDNN provider in turn.
#include "common.hpp"
#include "layers.kb.hpp"

#include <kernelbind/builtins.hpp>

#include <cmath>

namespace {

using Floats = kb::buffer<float>;

constexpr int calls_at_once = 8;

/// Prints a row, and tells whether both ways give the same output.
bool compare(const char *name, const auto &builtin, const Floats &output, const auto &call) {
  const char *const ways[] = {"tuned", "onednn"};
  std::vector<double> times[2];
  std::vector<float> results[2];
  std::string served[2];
  for (int round = 0; round < 3; ++round)
    for (const int way : {0, 1}) {
      kb::choose_implementation(builtin, ways[way]);
      take_turn(times[way], [&] {
        for (int count = 1; count <= calls_at_once; ++count)
          call(count == calls_at_once ? kb::launch().blocking() : kb::launch());
      });
      served[way] = kb::last_implementation();
      results[way] = output.read();
    }
  const bool agree = std::ranges::equal(results[0], results[1],
                                        [](float a, float b) { return std::abs(a - b) < 2e-3; });
  std::printf("%-38s %-14s %8.0f %8.0f%s\n", name, served[0].c_str(),
              1e3 * median(times[0]) / calls_at_once, 1e3 * median(times[1]) / calls_at_once,
              agree ? "" : "  WRONG");
  return agree;
}

Floats seeded_buffer(int count) { return Floats(seeded(count)); }

bool convolution(const char *name, int channels, int side, int filters, int window, int stride = 1,
                 int groups = 1) {
  const int output_side = (side - 1) / stride + 1, pad = window / 2;
  const Floats input = seeded_buffer(side * side * channels), bias = seeded_buffer(filters),
               weights = seeded_buffer(filters * channels / groups * window * window),
               output = seeded_buffer(output_side * output_side * filters);
  kb::freeze(weights);
  const auto &builtin = layers::kernelbind_dnn_conv2d_pitched_nhwc_f32;
  return compare(name, builtin, output, [&](const auto &how) {
    builtin(how, input, weights, bias, nullptr, nullptr, output, 1, channels, side, side, filters,
            channels / groups, window, window, stride, stride, 1, 1, pad, pad, pad, pad, groups, 0,
            channels, 0, filters, 0, 0, 1, 0.0F, 0.0F, 0);
  });
}

bool product(const char *name, int heads, int m, int n, int k, bool is_transposed = false) {
  const Floats a = seeded_buffer(heads * m * k), b = seeded_buffer(heads * k * n),
               output = seeded_buffer(heads * m * n);
  const auto &builtin = layers::kernelbind_dnn_matmul_strided_f32;
  return compare(name, builtin, output, [&](const auto &how) {
    builtin(how, a, b, output, 1, heads, m, n, k, 0, 0, m * k, k, 1, 0, 0, k * n,
            is_transposed ? 1 : n, is_transposed ? k : 1, 1.0F, 0);
  });
}

/// Q, K and V lie side by side, as one projection leaves them.
bool attention(const char *name, int heads, int tokens, int depth) {
  const int width = heads * depth, row = 3 * width;
  const Floats qkv = seeded_buffer(tokens * row), output = seeded_buffer(tokens * width);
  const auto &builtin = layers::kernelbind_dnn_attention_f32;
  return compare(name, builtin, output, [&](const auto &how) {
    builtin(how, qkv, qkv, qkv, nullptr, output, 1, heads, tokens, tokens, depth, depth, 0, 0,
            depth, row, width, 0, depth, row, 2 * width, 0, depth, row, 0, 0, 0, 0, 0.125F, 0, 0,
            0);
  });
}

} // namespace

int main() try {
  use_cpu();
  std::printf("Median microseconds for each of %d calls in a row.\n%-38s %-14s %8s %8s\n",
              calls_at_once, "call", "tuned kernel", "tuned", "provider");
  const bool agree[] = {convolution("16x4x4, 16 filters 1x1", 16, 4, 16, 1),
                        convolution("3x224x224, 64 filters 7x7, stride 2", 3, 224, 64, 7, 2),
                        convolution("24x56x56, 144 filters 1x1", 24, 56, 144, 1),
                        convolution("1024x14x14, 256 filters 1x1", 1024, 14, 256, 1),
                        convolution("64x56x56, 64 filters 3x3", 64, 56, 64, 3),
                        convolution("512x7x7, 512 filters 3x3", 512, 7, 512, 3),
                        convolution("144x56x56, depthwise 3x3", 144, 56, 144, 3, 1, 144),
                        convolution("672x14x14, depthwise 5x5", 672, 14, 672, 5, 1, 672),
                        convolution("256x28x28, 32 groups 3x3", 256, 28, 256, 3, 1, 32),
                        product("12 products 197x197x64, B transposed", 12, 197, 197, 64, true),
                        product("12 products 197x64x197", 12, 197, 64, 197),
                        product("1 product 1x2048x2048", 1, 1, 2048, 2048),
                        product("1 product 1x2048x2048, B transposed", 1, 1, 2048, 2048, true),
                        product("1 product 1024x1024x1024", 1, 1024, 1024, 1024),
                        attention("attention, 12 heads of 64, 197 tokens", 12, 197, 64),
                        attention("attention, 12 heads of 32, 128 tokens", 12, 128, 32),
                        attention("attention, 4 heads of 64, 1024 tokens", 4, 1024, 64)};
  return std::ranges::all_of(agree, std::identity()) ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
