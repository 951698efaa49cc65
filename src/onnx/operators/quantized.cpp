// Operators on 8-bit tensors.
#include "onnx/operators/operators.hpp"
#include "onnx/operators/product.hpp"
#include "onnx/operators/window.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kernelbind::onnx {
namespace {

constexpr std::initializer_list<Element> byte_types{Element::I8, Element::U8};

std::int64_t is_unsigned(Element type) { return type == Element::U8; }

Value fold_conversion(Builder &builder, const Value &value, Element type, const Quantization &how,
                      auto convert) {
  const TensorPtr input = builder.elements(value);
  Tensor result = builder.reserve(type, value.shape);
  const std::int64_t inner = split_shape(value.shape, planar_order(value.rank()), how.axis).inner;
  for (std::size_t index = 0, count = result.count(); index < count; ++index) {
    const std::size_t channel = index / inner % how.scale.size();
    result.set_real(index, convert(input->real(index), static_cast<float>(how.scale[channel]),
                                   how.zero[channel]));
  }
  return Builder::constant(std::move(result));
}

/// Each element with its scale and zero point, all as floats.
Value convert(Builder &builder, const Value &value, Element type, const Quantization &how,
              Expr (*formula)(const Expr &x, const Expr &scale, const Expr &zero, Element type)) {
  const StoragePtr scale = builder.stored(Element::F32, how.scale);
  const StoragePtr zero = builder.stored(Element::F32, how.zero);
  return builder.compute(type, layout_like({value}, value.shape), [&](const Point &point) {
    const Index channel = how.scale.size() == 1 ? Index() : point[how.axis];
    return formula(cast(Element::F32, element(value, point)), load(scale, channel),
                   load(zero, channel), type);
  });
}

Expr quantized(const Expr &x, const Expr &scale, const Expr &zero, Element type) {
  const double least = type == Element::I8 ? -128 : 0;
  const Expr steps = call("Round", {x / scale});
  return call("clip", {where(call("IsNaN", {steps}), zero, steps + zero), literal(x->type, least),
                       literal(x->type, least + 255)});
}

Expr dequantized(const Expr &x, const Expr &scale, const Expr &zero, Element) {
  return (x - zero) * scale;
}

/// The scale at `index` and the zero point after it, with `count` values each.
Quantization quantization_at(const NodeContext &op, std::size_t index, Element type,
                             std::int64_t count) {
  op.input(index, {Element::F32});
  if (op.has(index + 1))
    op.input(index + 1, {type});
  return {type, op.spread(index, count),
          op.has(index + 1) ? op.spread(index + 1, count) : std::vector<double>(count)};
}

Quantization quantization_along_axis(const NodeContext &op, Element type) {
  if (op.input(1).count() == 1)
    return quantization_at(op, 1, type, 1);
  const std::size_t axis = checked_axis(op.integer("axis", 1), op.input(0).rank());
  Quantization how = quantization_at(op, 1, type, op.input(0).shape[axis]);
  how.axis = axis;
  return how;
}

Value lower_quantize(const NodeContext &op) {
  const bool is_signed = op.integer("output_dtype", 0) == static_cast<int>(Element::I8);
  const Element type = op.has(2)   ? op.input(2, byte_types).type()
                       : is_signed ? Element::I8
                                   : Element::U8;
  return quantize(op.builder, op.input(0, {Element::F32}), quantization_along_axis(op, type));
}

Value lower_dequantize(const NodeContext &op) {
  const Value &input = op.input(0).is_constant()
                           ? op.input(0, {Element::I8, Element::U8, Element::I32})
                           : op.input(0, byte_types);
  return dequantize(op.builder, input, quantization_along_axis(op, input.type()));
}

/// A multiplier as scale / 2^shift.
struct FixedPoint {
  std::int64_t scale, shift;
};

/// The quantisation of the inputs and output of QLinearConv and QLinearMatMul.
struct Requantization {
  Requantization(const NodeContext &op, std::int64_t channels)
      : input(quantization_at(op, 1, op.input(0, byte_types).type(), 1)),
        weights(quantization_at(op, 4, op.input(3, byte_types).type(), channels)),
        output(quantization_at(op, 6, op.input(7, byte_types).type(), 1)) {
    for (const double scale : weights.scale)
      multipliers.push_back(static_cast<float>(input.scale[0]) * static_cast<float>(scale) /
                            static_cast<float>(output.scale[0]));
  }

  /// The multipliers for PoCL's entries, if those give what ONNX asks for. They end in a ReLU,
  /// which is saturation where the zero point is the least value. They round halves up, which no
  /// result in range meets if a multiplier has more than 9 significant bits.
  std::optional<std::vector<FixedPoint>> for_relu_entries() const {
    if (input.type != Element::I8 || weights.type != Element::I8 || output.zero[0] != -128 ||
        std::ranges::count(weights.zero, 0) != std::ssize(weights.zero))
      return std::nullopt;
    std::vector<FixedPoint> fixed;
    for (const float multiplier : multipliers) {
      if (std::isnan(multiplier) || multiplier <= 0x1p-30F || multiplier >= 0x1p20F)
        return std::nullopt;
      int exponent = 0;
      const auto scale = static_cast<std::uint32_t>(std::frexp(multiplier, &exponent) * 0x1p24F);
      if (scale >> std::countr_zero(scale) < 512)
        return std::nullopt;
      fixed.push_back({scale, 24 - exponent});
    }
    return fixed;
  }

  /// Takes the input's zero point off the sums of `filters`, whose first axis counts them.
  StoragePtr biases_with_zero_point(Builder &builder, const Value &filters,
                                    const std::vector<double> &biases) const {
    const TensorPtr values = builder.elements(filters);
    Shape sums(biases.begin(), biases.end());
    const std::size_t terms = values->count() / sums.size();
    for (std::size_t index = 0; index < terms * sums.size(); ++index)
      sums[index / terms] -= static_cast<std::int64_t>(input.zero[0]) * values->integer(index);
    return builder.stored(Element::I32, sums);
  }

  Quantization input, weights, output;
  std::vector<float> multipliers;
};

Call relu_convolution(Builder &builder, const Window &window, const Value &image,
                      const Value &weights, const std::vector<FixedPoint> &fixed) {
  Shape scales, shifts;
  for (const auto &[scale, shift] : fixed) {
    scales.push_back(scale);
    shifts.push_back(shift);
  }
  Call call{"pocl.dnn.conv2d.nchw.relu.i8", window.plain_arguments(),
            window.plain_range(std::ssize(fixed))};
  call.arguments.insert({{"input", builder.planar(window.covered_part(image)).storage},
                         {"weights", builder.planar(weights).storage},
                         {"scale", builder.stored(Element::I32, scales)},
                         {"shift", builder.stored(Element::I32, shifts)},
                         {"zero_point", builder.stored(Element::I8, Shape(fixed.size(), -128))},
                         {"input_depth", window.channels}});
  return call;
}

Value lower_quantized_conv(const NodeContext &op) {
  Builder &builder = op.builder;
  const Value &input = op.input(0, byte_types), &weights = op.input(3, byte_types);
  const Window window = convolution_window(op, input, weights);
  const std::int64_t filters = weights.shape[0];
  const Requantization how(op, filters);
  if (op.has(8))
    op.input(8, {Element::I32});
  const auto biases = op.has(8) ? op.spread(8, filters) : std::vector<double>(filters);
  const Value image = window.as_image(builder, input);

  Call call;
  if (const auto fixed = how.for_relu_entries(); fixed && window.is_plain() && window.images == 1 &&
                                                 op.integer("group", 1) == 1 &&
                                                 weights.is_constant()) {
    call = relu_convolution(builder, window, image, weights, *fixed);
    call.arguments["bias"] = how.biases_with_zero_point(builder, weights, biases);
  } else {
    call = {"kernelbind.dnn.conv2d.nchw.i8", convolution_arguments(op, window, weights)};
    call.arguments.insert({{"input", builder.planar(image).storage},
                           {"bias", builder.stored(Element::I32, biases)},
                           {"weights_zero", builder.stored(Element::I32, how.weights.zero)},
                           {"multiplier", builder.stored(Element::F32, how.multipliers)},
                           {"input_zero", static_cast<std::int64_t>(how.input.zero[0])},
                           {"output_zero", static_cast<std::int64_t>(how.output.zero[0])},
                           {"input_unsigned", is_unsigned(how.input.type)},
                           {"weights_unsigned", is_unsigned(how.weights.type)},
                           {"output_unsigned", is_unsigned(how.output.type)}});
  }
  const Value result = Builder::fresh(how.output.type, View::planar(window.output_image(filters)));
  return window.as_result(builder, builder.add(std::move(call), result));
}

Value lower_quantized_matmul(const NodeContext &op) {
  Builder &builder = op.builder;
  const Product product(builder, op.input(0, byte_types), op.input(3, byte_types));
  const Requantization how(op, product.columns);
  const Value result = Builder::fresh(how.output.type, View::planar(product.result));
  if (const auto fixed = how.for_relu_entries(); fixed && op.input(4).count() == 1 &&
                                                 product.batch.empty() && product.rows == 1 &&
                                                 product.right.is_constant()) {
    const Value filters = builder.planar(product.right.seen_as(product.right.transposed({1, 0})));
    const std::vector<double> no_biases(product.columns);
    return builder.add({"pocl.dnn.dense.relu.i8",
                        {{"input", builder.planar(product.left).storage},
                         {"weights", filters.storage},
                         {"bias", how.biases_with_zero_point(builder, filters, no_biases)},
                         {"scale", fixed->front().scale},
                         {"shift", fixed->front().shift},
                         {"zero_point", 0},
                         {"output_minus", 128},
                         {"input_size", product.depth}},
                        {no_biases.size()}},
                       result);
  }
  for (const std::size_t index : {4, 5})
    if (const Value &list = op.input(index); list.count() > 1 && list.shape.back() != list.count())
      refuse("the scale and zero point of its second input may vary only by column");
  Call call{"kernelbind.dnn.matmul.i8", product.arguments(builder)};
  call.arguments.insert({{"B_zero", builder.stored(Element::I32, how.weights.zero)},
                         {"multiplier", builder.stored(Element::F32, how.multipliers)},
                         {"A_zero", static_cast<std::int64_t>(how.input.zero[0])},
                         {"C_zero", static_cast<std::int64_t>(how.output.zero[0])},
                         {"A_unsigned", is_unsigned(how.input.type)},
                         {"B_unsigned", is_unsigned(how.weights.type)},
                         {"C_unsigned", is_unsigned(how.output.type)}});
  return builder.add(std::move(call), result);
}

constexpr Operator quantized_table[] = {
    {"QuantizeLinear", 3, "axis block_size=0 output_dtype=0|2|3 precision=0|1 saturate",
     lower_quantize},
    {"DequantizeLinear", 3, "axis block_size=0 output_dtype=0|1", lower_dequantize},
    {"QLinearConv", 9,
     "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID dilations group kernel_shape pads strides",
     lower_quantized_conv},
    {"QLinearMatMul", 8, "", lower_quantized_matmul}};

} // namespace

Value quantize(Builder &builder, const Value &value, const Quantization &how) {
  const bool is_signed = how.type == Element::I8;
  if (!value.is_constant())
    return convert(builder, value, how.type, how, quantized);
  return fold_conversion(builder, value, how.type, how, [&](double x, float scale, double zero) {
    const double least = is_signed ? -128 : 0, rounded = std::rint(static_cast<float>(x) / scale);
    return std::clamp((std::isnan(rounded) ? 0 : rounded) + zero, least, least + 255);
  });
}

Value dequantize(Builder &builder, const Value &value, const Quantization &how) {
  if (!value.is_constant())
    return convert(builder, value, Element::F32, how, dequantized);
  return fold_conversion(builder, value, Element::F32, how,
                         [](double x, float scale, double zero) { return (x - zero) * scale; });
}

std::span<const Operator> quantized_operators() { return quantized_table; }

} // namespace kernelbind::onnx
