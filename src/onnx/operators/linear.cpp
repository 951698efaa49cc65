// Convolutions and matrix products of floats.
#include "onnx/operators/operators.hpp"
#include "onnx/operators/product.hpp"
#include "onnx/operators/window.hpp"

namespace kernelbind::onnx {
namespace {

/// Up to this many rows, a product is faster as a fused convolution than through sgemm.
constexpr std::int64_t most_rows_as_convolution = 64;

Value convolve(Builder &builder, Arguments arguments, const View &result) {
  if (!arguments.contains("bias")) {
    const std::int64_t filters = std::get<std::int64_t>(arguments.at("filt_k"));
    arguments["bias"] = Builder::constant(builder.reserve(Element::F32, {filters})).storage;
  }
  arguments.insert({{"residual", StoragePtr()}, {"add_residual", 0}});
  Activation().put_in(arguments);
  const std::string entry(builder.prefers_channels_last ? fused_channels_last : fused_planar);
  return builder.add({entry, std::move(arguments)}, Builder::fresh(Element::F32, result));
}

Value lower_conv(const NodeContext &op) {
  Builder &builder = op.builder;
  const Value &input = op.floats(0), &weights = op.floats(1);
  const Window window = convolution_window(op, input, weights);
  const Order order = builder.prefers_channels_last ? channels_last_order : planar_order(4);
  Arguments arguments = convolution_arguments(op, window, weights);
  arguments["input"] = builder.in_order(window.as_image(builder, input), order).storage;
  if (op.has(2)) {
    if (op.floats(2).shape != Shape{weights.shape[0]})
      refuse("its bias must have a value for each of its {} filters", weights.shape[0]);
    arguments["bias"] = builder.planar(op.floats(2)).storage;
  }
  const View result = View::dense(window.output_image(weights.shape[0]), order);
  return window.as_result(builder, convolve(builder, std::move(arguments), result));
}

/// Each row is a pixel, and each column of the right operand a filter.
Value multiply_as_convolution(Builder &builder, const Product &product) {
  const bool in_one_image = builder.prefers_channels_last;
  const Value filters = product.right.seen_as(product.right.transposed({1, 0}));
  Arguments arguments{{"input", builder.planar(product.left).storage},
                      {"weights", builder.planar(filters).storage},
                      {"input_n", in_one_image ? 1 : product.rows},
                      {"input_w", in_one_image ? product.rows : 1},
                      {"input_c", product.depth},
                      {"filt_c", product.depth},
                      {"filt_k", product.columns}};
  for (const char *name : {"input_h", "filt_h", "filt_w", "stride_h", "stride_w", "dilation_h",
                           "dilation_w", "groups"})
    arguments[name] = 1;
  for (const char *name : {"padding_h", "padding_w", "padding_bottom", "padding_right"})
    arguments[name] = 0;
  return convolve(builder, std::move(arguments), View::planar(product.result));
}

Value multiply(Builder &builder, const Value &a, const Value &b) {
  const Product product(builder, a, b);
  if (product.batch.empty() && b.is_constant() && product.rows <= most_rows_as_convolution)
    return multiply_as_convolution(builder, product);
  Call call{product.batch.empty() ? "pocl.sgemm.local.f32" : "kernelbind.dnn.matmul.f32",
            product.arguments(builder)};
  if (product.batch.empty())
    for (const char *name : {"batch", "A_step", "B_step"})
      call.arguments.erase(name);
  return builder.add(std::move(call), Builder::fresh(Element::F32, View::planar(product.result)));
}

Value lower_matmul(const NodeContext &op) {
  return multiply(op.builder, op.floats(0), op.floats(1));
}

Value lower_gemm(const NodeContext &op) {
  const auto operand = [&](std::size_t index, const std::string &flag) {
    const Value &value = op.floats(index);
    if (value.rank() < 2 || !op.integer(flag, 0))
      return value;
    Order axes = planar_order(value.rank());
    std::swap(axes[axes.size() - 2], axes.back());
    return value.seen_as(value.transposed(axes));
  };
  const auto scaled = [&](const Value &value, const std::string &name) {
    const float factor = op.real(name, 1);
    return factor == 1
               ? value
               : combine(op.builder, Arithmetic::Multiply, value,
                         {View::planar({}), op.builder.stored(Element::F32, std::vector{factor})});
  };
  if (op.floats(1).rank() != 2)
    refuse("its second input has {} axes, and must have 2", op.floats(1).rank());
  const Value product =
      scaled(multiply(op.builder, operand(0, "transA"), operand(1, "transB")), "alpha");
  if (!op.has(2) || op.real("beta", 1) == 0)
    return product;
  const Value addend = scaled(op.floats(2), "beta");
  return combine(op.builder, Arithmetic::Add, product,
                 addend.seen_as(addend.broadcast(product.shape)));
}

constexpr Operator linear_table[] = {
    {"Conv", 3,
     "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID dilations group kernel_shape pads strides",
     lower_conv},
    {"MatMul", 2, "", lower_matmul},
    {"Gemm", 3, "alpha beta broadcast transA transB", lower_gemm}};

} // namespace

std::span<const Operator> linear_operators() { return linear_table; }

} // namespace kernelbind::onnx
