// The f32 convolutions. oneDNN's fastest kernels want layouts of their own, so a tensor that is not
// in one is reordered through an arena, and constant weights are reordered once.
#include "builtins/onednn/convolution.hpp"

#include <cstring>
#include <utility>

namespace kernelbind::onednn {
namespace {

void append_activation(dnnl::post_ops &steps, const Call &call) {
  const float a = call.real("activation_a"), b = call.real("activation_b");
  switch (call.integer("activation")) {
  case 0:
    return;
  case 1:
    return append_eltwise(steps, algorithm::eltwise_relu);
  case 2:
    return append_eltwise(steps, algorithm::eltwise_relu, a);
  case 3:
    return append_eltwise(steps, algorithm::eltwise_clip, a, b);
  case 4:
    return append_eltwise(steps, algorithm::eltwise_logistic);
  case 5:
    append_eltwise(steps, algorithm::eltwise_linear, a, b);
    return append_eltwise(steps, algorithm::eltwise_clip, 0, 1);
  case 6:
    return append_eltwise(steps, algorithm::eltwise_hardswish, 1.0F / 6, 0.5F);
  case 7:
    return append_eltwise(steps, algorithm::eltwise_swish, 1);
  case 8:
    return append_eltwise(steps, algorithm::eltwise_gelu_erf);
  case 9:
    return append_eltwise(steps, algorithm::eltwise_gelu_tanh);
  case 10:
    return append_eltwise(steps, algorithm::eltwise_tanh);
  default:
    throw std::invalid_argument("activation");
  }
}

/// One of the call's buffers, and the layout that the primitive has it in.
struct Tensor {
  int index = -1;
  memory given;
  memory inner; ///< The same object as `given` if the layouts are equal.
  dnnl::reorder reorder_in;
  size_t offset = 0; ///< In the arena.

  bool is_reordered() const { return static_cast<bool>(reorder_in); }
};

class Convolution final : public Operation {
public:
  explicit Convolution(const Call &call)
      : bias_index_(call.find("bias")),
        addend_index_(call.integer("add_residual", call.integer("residual_mode"))
                          ? call.find("residual")
                      : call.real("beta") != 0 ? call.find("output")
                                               : -1) {
    const auto size = [&](std::string_view name) { return call.integer(name); };
    const bool channels_last = call.entry().find(".nhwc.") != std::string_view::npos;
    const auto image = [&](std::int64_t channels, std::int64_t height, std::int64_t width) {
      return describe({size("input_n"), channels, height, width},
                      channels_last ? Tag::nhwc : Tag::nchw);
    };
    const memory::desc input = image(size("input_c"), size("input_h"), size("input_w"));
    const memory::desc output = image(size("filt_k"), call.range(1), call.range(0));
    const memory::dims filters = filter_dims(call);
    const memory::desc weights = describe(filters, size("groups") > 1 ? Tag::goihw : Tag::oihw);

    const auto in_any_layout = [&](const memory::desc &tensor) {
      return channels_last || prefers_plain_layout(call) ? tensor
                                                         : describe(dims_of(tensor), Tag::any);
    };
    const auto chosen =
        choose(call, in_any_layout(input), describe(filters, Tag::any), in_any_layout(output));
    primitive_ = dnnl::convolution_forward(chosen);
    input_ = place(call.find("input"), input, chosen.src_desc());
    output_ = place(call.find("output"), output, chosen.dst_desc());
    if (output_.is_reordered())
      reorder_out_ = dnnl::reorder(output_.inner, output_.given);
    scratch_ = memory(chosen.scratchpad_desc(), engine(), nullptr);
    scratch_offset_ = reserve(chosen.scratchpad_desc());
    weights_ = place(call.find("weights"), weights, chosen.weights_desc());
    arguments_ = {{DNNL_ARG_SRC, input_.inner},
                  {DNNL_ARG_WEIGHTS, weights_.inner},
                  {DNNL_ARG_DST, output_.inner},
                  {DNNL_ARG_SCRATCHPAD, scratch_}};
    if (bias_index_ >= 0)
      arguments_[DNNL_ARG_BIAS] = memory(chosen.bias_desc(), engine(), nullptr);
  }

  void run(const kb_provider_buffer *buffers) override {
    void **const kept = buffers[weights_.index].kept;
    char *const block = arena(kept ? weights_.offset : arena_bytes_);
    bind(input_, buffers[input_.index].data, block + input_.offset);
    if (!kept || !weights_.is_reordered()) {
      bind(weights_, buffers[weights_.index].data, block + weights_.offset);
    } else if (*kept) {
      weights_.inner.set_data_handle(*kept);
    } else {
      Allocation own = allocate(weights_.inner.get_desc().get_size());
      bind(weights_, buffers[weights_.index].data, own.get());
      *kept = own.release();
    }

    // oneDNN's sum adds to what its output holds, so the addend is copied there first.
    void *const output = buffers[output_.index].data;
    if (addend_index_ >= 0 && output_.is_reordered())
      bind(output_, buffers[addend_index_].data, block + output_.offset);
    else if (addend_index_ >= 0 && buffers[addend_index_].data != output)
      std::memcpy(output, buffers[addend_index_].data, output_.given.get_desc().get_size());
    output_.inner.set_data_handle(block + output_.offset);
    output_.given.set_data_handle(output);

    if (bias_index_ >= 0)
      arguments_[DNNL_ARG_BIAS].set_data_handle(buffers[bias_index_].data);
    scratch_.set_data_handle(block + scratch_offset_);
    primitive_.execute(stream_, arguments_);
    if (output_.is_reordered())
      reorder_out_.execute(stream_, output_.inner, output_.given);
    stream_.wait();
  }

private:
  static memory::desc describe(const memory::dims &dims, Tag tag) {
    return {dims, memory::data_type::f32, tag};
  }

  static memory::dims dims_of(const memory::desc &tensor) {
#if DNNL_VERSION_MAJOR < 3
    return tensor.dims();
#else
    return tensor.get_dims();
#endif
  }

  /// A pointwise convolution of planes is a plain matrix product, which needs no reordering.
  static bool prefers_plain_layout(const Call &call) {
    const auto is = [&](std::int64_t value, auto... names) {
      return ((call.integer(names) == value) && ...);
    };
    return is(1, "filt_h", "filt_w", "stride_h", "stride_w", "groups") &&
           is(0, "padding_h", "padding_w", "padding_bottom", "padding_right");
  }

  dnnl::convolution_forward::primitive_desc choose(const Call &call, const memory::desc &input,
                                                   const memory::desc &weights,
                                                   const memory::desc &output) const {
    dnnl::post_ops steps;
    if (call.real("alpha", 1) != 1)
      append_eltwise(steps, algorithm::eltwise_linear, call.real("alpha"));
    if (addend_index_ >= 0)
      steps.append_sum(call.real("beta", 1));
    append_activation(steps, call);
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(steps);
    const memory::desc bias =
        bias_index_ < 0 ? memory::desc() : describe({call.integer("filt_k")}, Tag::x);
    return describe_convolution(call, input, weights, bias, output, attributes);
  }

  size_t reserve(const memory::desc &tensor) {
    return std::exchange(arena_bytes_, arena_bytes_ + aligned(tensor.get_size()));
  }

  Tensor place(int index, const memory::desc &given, const memory::desc &inner) {
    Tensor tensor{index, memory(given, engine(), nullptr), {}, {}, arena_bytes_};
    tensor.inner = given == inner ? tensor.given : memory(inner, engine(), nullptr);
    if (given != inner) {
      tensor.reorder_in = dnnl::reorder(tensor.given, tensor.inner);
      reserve(inner);
    }
    return tensor;
  }

  void bind(Tensor &tensor, void *from, void *to) {
    tensor.given.set_data_handle(from);
    if (!tensor.is_reordered())
      return;
    tensor.inner.set_data_handle(to);
    tensor.reorder_in.execute(stream_, tensor.given, tensor.inner);
  }

  int bias_index_, addend_index_;
  dnnl::stream stream_{engine()};
  dnnl::convolution_forward primitive_;
  Tensor input_, weights_, output_;
  dnnl::reorder reorder_out_;
  memory scratch_;
  size_t scratch_offset_ = 0;
  size_t arena_bytes_ = alignment; ///< The weights come last, as constant ones need no room.
  std::unordered_map<int, memory> arguments_;
};

} // namespace

std::unique_ptr<Operation> prepare_convolution(const Call &call) {
  // oneDNN's fast kernels take no gaps between pixels, and have no step for the other options.
  const auto is_whole = [&](const std::string &tensor, std::string_view channels) {
    return call.integer(tensor + "_offset") == 0 &&
           call.integer(tensor + "_pitch", call.integer(channels)) == call.integer(channels);
  };
  if (!is_whole("input", "input_c") || !is_whole("output", "filt_k") ||
      call.integer("scale_input") != 0 ||
      call.integer("residual_mode") > (call.integer("activation") == 0 ? 2 : 1))
    return nullptr;
  return std::make_unique<Convolution>(call);
}

} // namespace kernelbind::onednn
