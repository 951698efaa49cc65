// Attention as two products with a softmax between them. The scores are in the arena.
#include "builtins/onednn/matmul.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

namespace kernelbind::onednn {
namespace {

constexpr std::int64_t most_scores = 1 << 26;

class Attention final : public Operation {
public:
  explicit Attention(const Call &call)
      : batch_(call.integer("batch")), heads_(call.integer("heads")),
        queries_(call.integer("queries")), keys_(call.integer("keys")),
        depth_(call.integer("depth")), value_depth_(call.integer("value_depth")), q_(call, "Q"),
        k_(call, "K"), v_(call, "V"), mask_(call, "mask"), output_(call, "output"),
        mask_strides_{call.integer("mask_batch"), call.integer("mask_head"),
                      call.integer("mask_row")},
        has_mask_(call.integer("add_mask") != 0),
        filler_(call.integer("nan_to_zero") ? 0 : std::numeric_limits<float>::quiet_NaN()),
        scores_({{batch_, heads_, queries_, keys_}, memory::data_type::f32, Tag::abcd}, engine(),
                nullptr),
        score_(describe_matrices(call, "Q", {queries_, depth_}, {call.integer("Q_row"), 1}),
               describe_matrices(call, "K", {depth_, keys_}, {1, call.integer("K_row")}),
               scores_.get_desc(), call.real("scale")),
        weigh_(scores_.get_desc(),
               describe_matrices(call, "V", {keys_, value_depth_}, {call.integer("V_row"), 1}),
               {{batch_, heads_, queries_, value_depth_}, memory::data_type::f32, Tag::abcd}, 1),
#if DNNL_VERSION_MAJOR < 3
        softmax_({{dnnl::prop_kind::forward_inference, scores_.get_desc(), 3}, engine()})
#else
        softmax_({engine(), dnnl::prop_kind::forward_inference, algorithm::softmax_accurate,
                  scores_.get_desc(), scores_.get_desc(), 3})
#endif
  {
  }

  void run(const kb_provider_buffer *buffers) override {
    const std::int64_t rows = batch_ * heads_ * queries_;
    auto *const scores =
        reinterpret_cast<float *>(arena(sizeof(float) * rows * (keys_ + value_depth_)));
    float *const results = scores + rows * keys_;
    score_.run(stream_, q_.in(buffers), k_.in(buffers), scores);
    stream_.wait();

    std::vector<bool> is_number(rows);
    for_each_row([&](std::int64_t row, std::int64_t b, std::int64_t h, std::int64_t q) {
      const std::span<float> line(scores + row * keys_, keys_);
      if (has_mask_)
        std::transform(line.begin(), line.end(),
                       mask_.in(buffers) + b * mask_strides_[0] + h * mask_strides_[1] +
                           q * mask_strides_[2],
                       line.begin(), std::plus());
      is_number[row] = has_softmax(line);
    });
    scores_.set_data_handle(scores);
    softmax_.execute(stream_, {{DNNL_ARG_SRC, scores_}, {DNNL_ARG_DST, scores_}});
    weigh_.run(stream_, scores, v_.in(buffers), results);
    stream_.wait();

    for_each_row([&](std::int64_t row, std::int64_t b, std::int64_t h, std::int64_t q) {
      float *const to = output_.in(buffers) + ((b * queries_ + q) * heads_ + h) * value_depth_;
      if (is_number[row])
        std::copy_n(results + row * value_depth_, value_depth_, to);
      else
        std::fill_n(to, value_depth_, filler_);
    });
  }

private:
  /// oneDNN's exponential turns a NaN into a number, so such rows are found here.
  static bool has_softmax(std::span<const float> line) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    int all_below = 1, any_above = 0;
    for (const float score : line) {
      all_below &= score < infinity;
      any_above |= score > -infinity;
    }
    return all_below && any_above;
  }

  void for_each_row(auto &&visit) const {
    for (std::int64_t b = 0, row = 0; b < batch_; ++b)
      for (std::int64_t h = 0; h < heads_; ++h)
        for (std::int64_t q = 0; q < queries_; ++q)
          visit(row++, b, h, q);
  }

  std::int64_t batch_, heads_, queries_, keys_, depth_, value_depth_;
  Operand q_, k_, v_, mask_, output_;
  std::array<std::int64_t, 3> mask_strides_;
  bool has_mask_;
  float filler_; ///< The output where the softmax is NaN.
  memory scores_;
  Product score_, weigh_;
  dnnl::softmax_forward softmax_;
  dnnl::stream stream_{engine()};
};

} // namespace

std::unique_ptr<Operation> prepare_attention(const Call &call) {
  const std::int64_t rows = call.range(0) * call.range(1) * call.range(2);
  return rows > most_scores / call.integer("keys") ? nullptr : std::make_unique<Attention>(call);
}

} // namespace kernelbind::onednn
