// ONNX's operators on quantised tensors.
#include "onnx/operators/operators.hpp"
#include "onnx/quantized/layer.hpp"

namespace kernelbind::onnx {
namespace {

/// A convolution's scales or zero points, as a list along the first axis of its weights.
Value aligned_with_filters(const NodeContext &op, const Value &list, const Value &weights) {
  Shape shape{list.count()};
  shape.resize(std::max<std::size_t>(weights.rank(), 1), 1);
  return op.builder.reshape(list, shape);
}

/// Weights at `index`, with a constant scale and zero point after them.
Quantized weights_at(const NodeContext &op, std::size_t index) {
  const Value &steps = op.input(index, byte_types);
  op.input(index + 1, {Element::F32});
  const Value zero = zero_point_at(op, index + 2, steps.type());
  return {{Builder::constant(op.setting(index + 1)),
           op.has(index + 2) ? Builder::constant(op.setting(index + 2)) : zero},
          steps};
}

/// Bytes with no scale, and with a zero point that may be known only at run time.
Quantized integers_at(const NodeContext &op, std::size_t index) {
  const Value &steps = op.input(index, byte_types);
  return {{{}, zero_point_at(op, index + 2, steps.type())}, steps};
}

IntegerLayer checked_layer(std::optional<IntegerLayer> layer) {
  if (!layer)
    refuse("its first input must be quantised as a whole, and its second as a whole or by filter "
           "or column");
  return std::move(*layer);
}

IntegerLayer integer_convolution(const NodeContext &op, const Quantized &input, Quantized weights) {
  if (weights.scale.storage)
    weights.scale = aligned_with_filters(op, weights.scale, weights.steps);
  weights.zero = aligned_with_filters(op, weights.zero, weights.steps);
  return checked_layer(IntegerLayer::convolution(op, input, weights));
}

void read_bias(const NodeContext &op, std::size_t index, IntegerLayer &layer) {
  if (!op.has(index))
    return;
  if (const Value &bias = op.input(index, {Element::I32});
      bias.count() > 1 && bias.shape.back() != bias.count())
    refuse("its bias may vary only along its last axis");
  const std::vector<double> steps = op.spread(index, layer.filters());
  layer.bias.assign(steps.begin(), steps.end());
}

Value requantized_at(const NodeContext &op, const IntegerLayer &layer, std::size_t index) {
  const Element type = op.input(index + 1, byte_types).type();
  const Quantization how = per_tensor_at(op, index, type);
  if (!how.is_fixed(op.builder))
    refuse("its output's scale is {}, and must be above 0", how.one_scale());
  return layer.requantized(op.builder, how, {});
}

Value lower_quantized_conv(const NodeContext &op) {
  IntegerLayer layer = integer_convolution(op, per_tensor_input(op, 0), weights_at(op, 3));
  read_bias(op, 8, layer);
  return requantized_at(op, layer, 6);
}

IntegerLayer quantized_product(const NodeContext &op) {
  return checked_layer(IntegerLayer::product(op, per_tensor_input(op, 0), weights_at(op, 3)));
}

constexpr std::string_view window_attributes =
    "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID dilations group kernel_shape pads strides";

constexpr Operator quantized_table[] = {
    {"QuantizeLinear", 3, "axis block_size=0 output_dtype=0|2|3|4|5 precision=0|1 saturate",
     [](const NodeContext &op) { return quantize(op.builder, op.floats(0), quantization_of(op)); }},
    {"DequantizeLinear", 3, "axis block_size=0 output_dtype=0|1",
     [](const NodeContext &op) { return dequantize(op.builder, dequantized_input(op)); }},
    {"DynamicQuantizeLinear", 1, "",
     [](const NodeContext &op) {
       return dynamic_output(op, quantize_dynamically(op.builder, op.input(0, {Element::F32})));
     },
     true},
    {"QLinearConv", 9, window_attributes, lower_quantized_conv},
    {"QLinearMatMul", 8, "",
     [](const NodeContext &op) { return requantized_at(op, quantized_product(op), 6); }},
    {"ConvInteger", 4, window_attributes,
     [](const NodeContext &op) {
       return integer_convolution(op, integers_at(op, 0), integers_at(op, 1)).sums(op.builder);
     }},
    {"MatMulInteger", 4, "", [](const NodeContext &op) {
       return checked_layer(IntegerLayer::product(op, integers_at(op, 0), integers_at(op, 1)))
           .sums(op.builder);
     }}};

} // namespace

Value lower_quantized_gemm(const NodeContext &op) {
  if (op.input(0).rank() != 2 || op.input(3).rank() != 2)
    refuse("its matrices must have 2 axes");
  Quantized weights = weights_at(op, 3);
  // Its lists are along the product's columns, whichever way the weights are stored.
  if (op.integer("transB", 0))
    for (Value *list : {&weights.scale, &weights.zero})
      *list = aligned_with_filters(op, *list, weights.steps);
  IntegerLayer layer = checked_layer(IntegerLayer::product(op, per_tensor_input(op, 0), weights));
  read_bias(op, 6, layer);
  return op.has(7) ? requantized_at(op, layer, 7) : layer.real(op.builder);
}

std::span<const Operator> quantized_operators() { return quantized_table; }

} // namespace kernelbind::onnx
