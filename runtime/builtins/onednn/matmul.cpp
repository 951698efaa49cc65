#include "builtins/onednn/matmul.hpp"

#include <algorithm>

namespace kernelbind::onednn {

memory::desc describe_matrices(const Call &call, const std::string &name, memory::dims size,
                               memory::dims strides) {
  if (size[1] == 1)
    strides = {size[0] == 1 ? 1 : strides[0], 1};
  else if (size[0] == 1)
    strides[0] = strides[1] == 1 ? size[1] : 1;
  // oneDNN accepts some other strides too, and then fails to run.
  if (strides[1] == 1 ? strides[0] < size[1] : strides[0] != 1 || strides[1] < size[0])
    throw std::invalid_argument("the matrices are neither row-major nor column-major");
  size.insert(size.begin(), {call.integer("batch"), call.integer("heads")});
  strides.insert(strides.begin(), {call.integer(name + "_batch"), call.integer(name + "_head")});
  // oneDNN shares an operand along a dimension of size 1, and takes no stride of 0.
  for (const int axis : {1, 0})
    if (strides[axis] == 0 || size[axis] == 1) {
      size[axis] = 1;
      strides[axis] = std::max({size[1] * strides[1], size[2] * strides[2], size[3] * strides[3]});
    }
  return {size, memory::data_type::f32, strides};
}

Product::Product(const memory::desc &left, const memory::desc &right, const memory::desc &result,
                 float scale) {
  dnnl::post_ops steps;
  if (scale != 1)
    append_eltwise(steps, algorithm::eltwise_linear, scale);
  dnnl::primitive_attr attributes;
  attributes.set_post_ops(steps);
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
#if DNNL_VERSION_MAJOR < 3
  const dnnl::matmul::primitive_desc chosen({left, right, result}, attributes, engine());
#else
  const dnnl::matmul::primitive_desc chosen(engine(), left, right, result, attributes);
#endif
  if (std::string_view(chosen.impl_info_str()).starts_with("ref"))
    throw std::invalid_argument("the kernel is slow");
  primitive_ = dnnl::matmul(chosen);
  arguments_ = {{DNNL_ARG_SRC, memory(left, engine(), nullptr)},
                {DNNL_ARG_WEIGHTS, memory(right, engine(), nullptr)},
                {DNNL_ARG_DST, memory(result, engine(), nullptr)},
                {DNNL_ARG_SCRATCHPAD, memory(chosen.scratchpad_desc(), engine())}};
}

void Product::run(const dnnl::stream &stream, float *left, float *right, float *result) {
  arguments_[DNNL_ARG_SRC].set_data_handle(left);
  arguments_[DNNL_ARG_WEIGHTS].set_data_handle(right);
  arguments_[DNNL_ARG_DST].set_data_handle(result);
  primitive_.execute(stream, arguments_);
}

namespace {

class StridedMatmul final : public Operation {
public:
  explicit StridedMatmul(const Call &call)
      : a_(call, "A"), b_(call, "B"), output_(call, "output"),
        product_(
            operand(call, "A", "M", "K"), operand(call, "B", "K", "N"),
            {{call.integer("batch"), call.integer("heads"), call.integer("M"), call.integer("N")},
             memory::data_type::f32,
             Tag::abcd},
            call.real("scale")) {}

  void run(const kb_provider_buffer *buffers) override {
    product_.run(stream_, a_.in(buffers), b_.in(buffers), output_.in(buffers));
    stream_.wait();
  }

private:
  static memory::desc operand(const Call &call, const std::string &name, std::string_view rows,
                              std::string_view columns) {
    return describe_matrices(call, name, {call.integer(rows), call.integer(columns)},
                             {call.integer(name + "_row"), call.integer(name + "_column")});
  }

  Operand a_, b_, output_;
  Product product_;
  dnnl::stream stream_{engine()};
};

} // namespace

std::unique_ptr<Operation> prepare_matmul(const Call &call) {
  return std::make_unique<StridedMatmul>(call);
}

} // namespace kernelbind::onednn
