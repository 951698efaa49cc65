// The quantised layer, for signed weights with no zero point. Each step of the entry's
// requantisation is a post-op, since oneDNN's own scales round in another order.
#include "builtins/onednn/convolution.hpp"

#include <cstring>

namespace kernelbind::onednn {
namespace {

using Type = memory::data_type;

Type byte_type(bool is_unsigned) { return is_unsigned ? Type::u8 : Type::s8; }

/// The zero point and range of a result.
struct Range {
  Range(const Call &call, const std::string &name)
      : zero(call.real(name + "_zero")), least(call.real(name + "_min")),
        most(call.real(name + "_max")) {}

  void append_rounding(dnnl::post_ops &steps, algorithm clip) const {
    append_eltwise(steps, clip, least - zero, most - zero);
    append_eltwise(steps, algorithm::eltwise_round);
  }

  float zero, least, most;
};

class QuantizedLayer final : public Operation {
public:
  explicit QuantizedLayer(const Call &call)
      : is_unsigned_(call.integer("input_unsigned") != 0), zero_index_(call.find("input_zero")),
        weights_index_(call.find("weights")), output_index_(call.find("output")),
        residual_index_(call.integer("add_residual") ? call.find("residual") : -1) {
    const auto size = [&](std::string_view name) { return call.integer(name); };
    const Range result(call, residual_index_ < 0 ? "output" : "total");
    if (result.least < 0 && result.most > 127)
      throw std::invalid_argument("the output is neither signed nor unsigned");
    const memory::desc input({size("input_n"), size("input_c"), size("input_h"), size("input_w")},
                             byte_type(is_unsigned_), Tag::nhwc);
    const memory::desc output({size("input_n"), size("filt_k"), call.range(1), call.range(0)},
                              byte_type(result.least >= 0), Tag::nhwc);
    const memory::desc bias({size("filt_k")}, Type::s32, Tag::x);
    const memory::desc multiplier({1, size("filt_k"), 1, 1}, Type::f32, Tag::nchw);

    dnnl::primitive_attr attributes;
    attributes.set_post_ops(steps_of(call, multiplier, result));
    add_zero_point(attributes, DNNL_ARG_SRC, zero_);
    result_zero_ = static_cast<std::int32_t>(result.zero);
    add_zero_point(attributes, DNNL_ARG_DST, result_zero_);
    const auto chosen = describe_convolution(call, input, {filter_dims(call), Type::s8, Tag::any},
                                             bias, output, attributes);
    // Even with VNNI, oneDNN leaves some layers to older or reference kernels.
    if (const std::string_view kernel = chosen.impl_info_str();
        kernel.find("vnni") == kernel.npos && kernel.find("amx") == kernel.npos)
      throw std::invalid_argument("the kernel is slow or inexact");
    primitive_ = dnnl::convolution_forward(chosen);

    const auto unbound = [](const memory::desc &tensor) {
      return memory(tensor, engine(), nullptr);
    };
    const auto pass = [&](std::string_view name, int role, const memory::desc &tensor) {
      passed_.emplace_back(call.find(name), arguments_[role] = unbound(tensor));
    };
    pass("input", DNNL_ARG_SRC, input);
    pass("bias", DNNL_ARG_BIAS, bias);
    pass("multiplier", DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | DNNL_ARG_SRC_1, multiplier);
    pass("output", DNNL_ARG_DST, output);
    arguments_[DNNL_ARG_SCRATCHPAD] = scratch_ = unbound(chosen.scratchpad_desc());
    arguments_[DNNL_ARG_WEIGHTS] = packed_ = unbound(chosen.weights_desc());
    weights_ = unbound({filter_dims(call), Type::s8, Tag::oihw});
    pack_ = dnnl::reorder(weights_, packed_);
    output_bytes_ = output.get_size();
  }

  void run(const kb_provider_buffer *buffers) override {
    for (const auto &[index, tensor] : passed_)
      tensor.set_data_handle(buffers[index].data);
    const void *const zero = buffers[zero_index_].data;
    zero_ =
        is_unsigned_ ? *static_cast<const cl_uchar *>(zero) : *static_cast<const cl_char *>(zero);
    scratch_.set_data_handle(arena(scratch_.get_desc().get_size()));

    void **const kept = buffers[weights_index_].kept;
    Allocation own;
    if (kept && *kept) {
      packed_.set_data_handle(*kept);
    } else {
      own = allocate(packed_.get_desc().get_size());
      packed_.set_data_handle(own.get());
      weights_.set_data_handle(buffers[weights_index_].data);
      pack_.execute(stream_, weights_, packed_);
      if (kept)
        *kept = own.release();
    }

    // oneDNN's sum adds to what its output holds.
    void *const output = buffers[output_index_].data;
    if (residual_index_ >= 0 && buffers[residual_index_].data != output)
      std::memcpy(output, buffers[residual_index_].data, output_bytes_);
    primitive_.execute(stream_, arguments_);
    stream_.wait();
  }

private:
  void add_zero_point(dnnl::primitive_attr &attributes, int role, std::int32_t &value) {
#if DNNL_VERSION_MAJOR < 3
    attributes.set_zero_points(role, 0, {DNNL_RUNTIME_S32_VAL});
#else
    attributes.set_zero_points_mask(role, 0);
#endif
    arguments_[DNNL_ARG_ATTR_ZERO_POINTS | role] =
        memory({{1}, Type::s32, Tag::x}, engine(), &value);
  }

  /// oneDNN 2 gives all the post-ops of one algorithm the parameters of the first.
  static dnnl::post_ops steps_of(const Call &call, const memory::desc &multiplier,
                                 const Range &result) {
    dnnl::post_ops steps;
    steps.append_binary(algorithm::binary_mul, multiplier);
    if (call.integer("add_residual")) {
      Range(call, "output").append_rounding(steps, algorithm::eltwise_clip_v2);
      append_eltwise(steps, algorithm::eltwise_linear, call.real("output_multiplier"));
      steps.append_sum(call.real("residual_multiplier"),
                       static_cast<std::int32_t>(call.integer("residual_zero")),
                       byte_type(call.integer("residual_unsigned") != 0));
    }
    result.append_rounding(steps, algorithm::eltwise_clip);
    return steps;
  }

  bool is_unsigned_;
  int zero_index_, weights_index_, output_index_, residual_index_;
  std::int32_t zero_ = 0, result_zero_ = 0;
  size_t output_bytes_ = 0;
  dnnl::stream stream_{engine()};
  dnnl::convolution_forward primitive_;
  dnnl::reorder pack_;
  memory weights_, packed_, scratch_;
  std::vector<std::pair<int, memory>> passed_; ///< The buffers that oneDNN takes as they are.
  std::unordered_map<int, memory> arguments_;
};

} // namespace

bool has_exact_bytes() {
  const auto has = [](dnnl::cpu_isa wanted) {
    const auto bits = static_cast<unsigned>(wanted);
    return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
  };
  return has(dnnl::cpu_isa::avx512_core_vnni) || has(dnnl::cpu_isa::avx2_vnni);
}

std::unique_ptr<Operation> prepare_quantized(const Call &call) {
  for (const char *name : {"weights_unsigned", "has_weights_zero", "input_offset", "output_offset"})
    if (call.integer(name) != 0)
      return nullptr;
  // With groups, oneDNN 2.6 takes the wrong channel's multiplier.
  if (call.integer("groups") > 1 || call.integer("input_pitch") != call.integer("input_c") ||
      call.integer("output_pitch") != call.integer("filt_k"))
    return nullptr;
  return std::make_unique<QuantizedLayer>(call);
}

} // namespace kernelbind::onednn
