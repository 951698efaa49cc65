// The f32 convolution on a CPU, beside oneDNN called directly, and beside the plain semantics.
//
// oneDNN is timed in processes of its own, since the provider stops OpenMP's threads from spinning.
#include "common.hpp"
#include "nn.kb.hpp"
#include "support/process.hpp"

#include <kernelbind/builtins.hpp>
#include <kernelbind/kernelbind.hpp>
#include <oneapi/dnnl/dnnl.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <sstream>

namespace {

using dnnl::memory;
using Tag = memory::format_tag;

struct Layer {
  const char *name;
  int batch, channels, side, filters, window, groups;
  int depth() const { return channels / groups; }
};

constexpr Layer layers[] = {{"16x128x56x56, 3x3", 16, 128, 56, 128, 3, 1},
                            {"1x64x56x56, 3x3", 1, 64, 56, 64, 3, 1},
                            {"16x256x28x28, 1x1", 16, 256, 28, 128, 1, 1},
                            {"16x128x56x56, depthwise", 16, 128, 56, 128, 3, 128}};

/// With `reorders`, oneDNN picks its layouts, and a whole call converts from and to the plain ones.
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
    convolution_ = steps_.size();
    steps_.emplace_back(dnnl::convolution_forward(chosen), arguments);
    if (reorders)
      add_reorder(inner, result);
  }

  void operator()() {
    for (const auto &[primitive, arguments] : steps_)
      primitive.execute(stream_, arguments);
    stream_.wait();
  }

  /// As inside a network, whose tensors stay in oneDNN's layouts.
  void convolve_only() {
    steps_[convolution_].first.execute(stream_, steps_[convolution_].second);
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
  std::size_t convolution_ = 0;
};

struct Tensors {
  explicit Tensors(const Layer &l)
      : input(seeded(l.batch * l.channels * l.side * l.side)),
        weights(seeded(l.filters * l.depth() * l.window * l.window)),
        output(l.batch * l.filters * l.side * l.side) {}

  Direct direct(const Layer &l, bool reorders) {
    return {l, input.data(), weights.data(), output.data(), reorders};
  }

  std::vector<float> input, weights, output;
};

/// Prints oneDNN's times in its own layouts, with reorders, and on NCHW.
void time_peer(const Layer &l) {
  Tensors tensors(l);
  Direct reordered = tensors.direct(l, true), as_given = tensors.direct(l, false);
  std::vector<double> own, blocked, plain;
  take_turn(blocked, reordered);
  take_turn(own, [&] { reordered.convolve_only(); });
  take_turn(plain, as_given);
  std::printf("%f %f %f\n", median(own), median(blocked), median(plain));
}

bool measure(const char *program, std::size_t index) {
  const Layer &l = layers[index];
  Tensors tensors(l);
  tensors.direct(l, false)();
  const std::vector<float> &expected = tensors.output;
  const kb::buffer<float> x(tensors.input), w(tensors.weights), y(expected.size());
  const auto convolve = [&](int batch) {
    nn::pocl_dnn_conv2d_nchw_f32(kb::launch().blocking(), x, w, y, batch, l.channels, l.side,
                                 l.side, l.filters, l.depth(), l.window, l.window, 1, 1, 1, 1,
                                 l.window / 2, l.window / 2, l.groups, 1.0F, 0.0F);
  };

  kb::choose_implementation(nn::pocl_dnn_conv2d_nchw_f32, "");
  std::vector<double> ours, own, blocked, plain;
  for (int round = 0; round < 5; ++round) {
    take_turn(ours, [&] { convolve(l.batch); });
    const auto peer = kernelbind::test::run({program, std::to_string(index)});
    if (peer.status != 0)
      throw std::runtime_error(peer.err);
    std::istringstream(peer.out) >> own.emplace_back() >> blocked.emplace_back() >>
        plain.emplace_back();
  }
  const std::string served = kb::last_implementation();
  const bool is_right = std::ranges::equal(y.read(), expected,
                                           [](float a, float b) { return std::abs(a - b) < 2e-3; });

  // Its time is in proportion to the batch, and one image takes long enough.
  kb::choose_implementation(nn::pocl_dnn_conv2d_nchw_f32, "semantics");
  convolve(1);
  const double semantics = l.batch * milliseconds([&] { convolve(1); });
  std::printf("%-24s %-8s %8.2f", l.name, served.c_str(), median(ours));
  for (const double other : {median(own), median(blocked), median(plain), semantics})
    std::printf("%9.2f %6.2fx", other, other / median(ours));
  std::puts(is_right ? "" : "  WRONG");
  return is_right;
}

} // namespace

int main(int argc, char **argv) try {
  if (argc == 2) {
    time_peer(layers[std::stoul(argv[1]) % std::size(layers)]);
    return 0;
  }
  use_cpu();
  std::printf("Median times in ms of blocking calls, and our speed over the others'.\n");
  std::printf("%-24s %-8s %8s%17s%17s%17s%17s\n", "layer", "served", "ours", "oneDNN's layouts",
              "with reorders", "on NCHW", "semantics");
  bool is_right = true;
  for (std::size_t index = 0; index < std::size(layers); ++index)
    is_right = measure(argv[0], index) && is_right;
  return is_right ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
