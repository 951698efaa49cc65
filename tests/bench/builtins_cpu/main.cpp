// The f32 convolution on a CPU, beside oneDNN called directly on the same NCHW tensors, and beside
// the plain semantics.
#include "common.hpp"
#include "nn.kb.hpp"

#include <kernelbind/builtins.hpp>
#include <kernelbind/kernelbind.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace {

using dnnl::memory;
using Tag = memory::format_tag;

struct Layer {
  const char *name;
  int batch, channels, side, filters, window, groups;
  int depth() const { return channels / groups; }
};

/// With `reorders`, oneDNN picks its layouts, and each call converts from and to the plain ones.
class Direct {
public:
  Direct(const Layer &l, float *input, float *weights, float *output, bool reorders) {
    const auto plain = [&](const memory::dims &dims, float *data) {
      return memory({dims, memory::data_type::f32, dims.size() == 5 ? Tag::goihw : Tag::nchw},
                    engine_, data);
    };
    const auto asked = [&](const memory::dims &dims) {
      return reorders ? memory::desc(dims, memory::data_type::f32, Tag::any)
                      : plain(dims, nullptr).get_desc();
    };
    const memory::dims from{l.batch, l.channels, l.side, l.side},
        to{l.batch, l.filters, l.side, l.side};
    memory::dims filters{l.filters / l.groups, l.depth(), l.window, l.window};
    if (l.groups > 1)
      filters.insert(filters.begin(), l.groups);
    const memory::dims ones{1, 1}, padding{l.window / 2, l.window / 2};
    constexpr auto inference = dnnl::prop_kind::forward_inference;
    constexpr auto direct = dnnl::algorithm::convolution_direct;
#if DNNL_VERSION_MAJOR < 3
    const dnnl::convolution_forward::primitive_desc chosen(
        {inference, direct, asked(from), asked(filters), asked(to), ones, padding, padding},
        engine_);
#else
    const dnnl::convolution_forward::primitive_desc chosen(
        engine_, inference, direct, asked(from), asked(filters), asked(to), ones, padding, padding);
#endif
    const auto bring = [&](const memory &given, const memory::desc &wanted) {
      if (given.get_desc() == wanted)
        return given;
      const memory inner(wanted, engine_);
      add_reorder(given, inner);
      return inner;
    };
    const memory result = plain(to, output);
    const memory inner = reorders ? memory(chosen.dst_desc(), engine_) : result;
    const Arguments arguments{
        {DNNL_ARG_SRC, bring(plain(from, input), chosen.src_desc())},
        {DNNL_ARG_WEIGHTS, bring(plain(filters, weights), chosen.weights_desc())},
        {DNNL_ARG_DST, inner}};
    steps_.emplace_back(dnnl::convolution_forward(chosen), arguments);
    if (reorders)
      add_reorder(inner, result);
  }

  void operator()() {
    for (const auto &[primitive, arguments] : steps_)
      primitive.execute(stream_, arguments);
    stream_.wait();
  }

private:
  using Arguments = std::unordered_map<int, memory>;

  void add_reorder(const memory &from, const memory &to) {
    steps_.emplace_back(dnnl::reorder(from, to),
                        Arguments{{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
  }

  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  std::vector<std::pair<dnnl::primitive, Arguments>> steps_;
};

bool measure(const Layer &l) {
  std::vector<float> input = seeded(l.batch * l.channels * l.side * l.side);
  std::vector<float> weights = seeded(l.filters * l.depth() * l.window * l.window);
  std::vector<float> expected(l.batch * l.filters * l.side * l.side);
  Direct as_given(l, input.data(), weights.data(), expected.data(), false);
  Direct reordered(l, input.data(), weights.data(), expected.data(), true);
  const kb::buffer<float> x(input), w(weights), y(expected.size());
  const auto convolve = [&](int batch) {
    nn::pocl_dnn_conv2d_nchw_f32(kb::launch().blocking(), x, w, y, batch, l.channels, l.side,
                                 l.side, l.filters, l.depth(), l.window, l.window, 1, 1, 1, 1,
                                 l.window / 2, l.window / 2, l.groups, 1.0F, 0.0F);
  };

  kb::choose_implementation(nn::pocl_dnn_conv2d_nchw_f32, "");
  std::vector<double> ours, plain, blocked;
  for (int round = 0; round < 5; ++round) {
    take_turn(ours, [&] { convolve(l.batch); });
    take_turn(plain, as_given);
    take_turn(blocked, reordered);
  }
  const std::string served = kb::last_implementation();
  const bool is_right = std::ranges::equal(y.read(), expected,
                                           [](float a, float b) { return std::abs(a - b) < 2e-3; });

  // Its time is in proportion to the batch, and one image takes long enough.
  kb::choose_implementation(nn::pocl_dnn_conv2d_nchw_f32, "semantics");
  convolve(1);
  const double semantics = l.batch * milliseconds([&] { convolve(1); });
  const double best = std::min(median(plain), median(blocked));
  std::printf("%-24s %-8s %8.2f %8.2f %9.2f %9.0f %7.2fx %7.2fx %8.0fx%s\n", l.name, served.c_str(),
              median(ours), median(plain), median(blocked), semantics, median(plain) / median(ours),
              best / median(ours), semantics / median(ours), is_right ? "" : "  WRONG");
  return is_right;
}

} // namespace

int main() try {
  use_cpu();
  std::printf("Median times in ms of blocking calls, and our speed over the others'.\n");
  std::printf("%-24s %-8s %8s %8s %9s %9s %8s %8s %9s\n", "layer", "served", "ours", "oneDNN",
              "reordered", "semantics", "oneDNN", "best", "semantics");
  bool is_right = true;
  for (const Layer &layer : {Layer{"16x128x56x56, 3x3", 16, 128, 56, 128, 3, 1},
                             Layer{"1x64x56x56, 3x3", 1, 64, 56, 64, 3, 1},
                             Layer{"16x256x28x28, 1x1", 16, 256, 28, 128, 1, 1},
                             Layer{"16x128x56x56, depthwise", 16, 128, 56, 128, 3, 128}})
    is_right = measure(layer) && is_right;
  return is_right ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
