#include "onnx/quantized/quantization.hpp"

#include "onnx/operators/operators.hpp"

#include <algorithm>
#include <cmath>

namespace kernelbind::onnx {
namespace {

std::pair<double, double> range_of_steps(Element type) {
  const double count = std::ldexp(1, 8 * static_cast<int>(size_of(type)));
  const double least = type == Element::I8 || type == Element::I16 ? -count / 2 : 0;
  return {least, least + count - 1};
}

Value as_scalar(const Value &value) { return value.seen_as({{}, {}, value.offset}); }

/// The scale and zero point of QuantizeLinear and DequantizeLinear.
Quantization linear_quantization(const NodeContext &op, Element type) {
  const Shape &shape = op.input(0).shape;
  const auto aligned = [&](const Value &list, std::size_t index) {
    if (list.count() == 1)
      return as_scalar(list);
    const std::size_t axis = checked_axis(op.integer("axis", 1), shape.size());
    if (list.count() != shape[axis])
      refuse("its input {} has {} elements, and must have {}", quote(op.node.inputs[index]),
             list.count(), shape[axis]);
    Shape sizes(shape.size(), 1);
    sizes[axis] = shape[axis];
    return op.builder.reshape(list, sizes);
  };
  return {aligned(op.floats(1), 1), aligned(zero_point_at(op, 2, type), 2)};
}

} // namespace

bool Quantization::is_fixed(Builder &builder) const {
  return size_of(type()) == 1 && zero.is_constant() && scale.is_constant() &&
         scale.type() == Element::F32 &&
         std::ranges::all_of(numbers_of(builder, scale), [](double each) {
           return each > 0 && std::isnormal(static_cast<float>(each));
         });
}

std::int64_t Quantization::step_of(float real) const {
  const auto [least, most] = range_of_steps(type());
  const double step = std::rint(real / one_scale()) + static_cast<double>(one_zero());
  return to_integer(std::clamp(step, least, most));
}

Quantized Quantized::transposed() const {
  const auto exchanged = [](const Value &value) {
    if (value.rank() < 2)
      return value;
    Order axes = planar_order(value.rank());
    std::swap(axes[axes.size() - 2], axes.back());
    return value.seen_as(value.transposed(axes));
  };
  return {{exchanged(scale), exchanged(zero)}, exchanged(steps)};
}

Value zero_point_at(const NodeContext &op, std::size_t index, Element type) {
  return op.has(index) ? op.input(index, {type}) : Builder::constant(Tensor::zeros(type, {}));
}

Quantization per_tensor_at(const NodeContext &op, std::size_t index, Element type) {
  const auto fixed = [&](std::size_t at, Element wanted) {
    op.input(at, {wanted});
    return as_scalar(Builder::constant(Tensor::of(wanted, op.spread(at, 1))));
  };
  return {fixed(index, Element::F32),
          op.has(index + 1) ? fixed(index + 1, type) : zero_point_at(op, index + 1, type)};
}

Quantized per_tensor_input(const NodeContext &op, std::size_t index) {
  const Value &steps = op.input(index, byte_types);
  return {per_tensor_at(op, index + 1, steps.type()), steps};
}

Quantization quantization_of(const NodeContext &op) {
  using enum Element;
  const std::int64_t stated = op.integer("output_dtype", 0);
  return linear_quantization(op, op.has(2)     ? op.input(2, {I8, U8, I16, U16}).type()
                                 : stated != 0 ? checked_element(stated)
                                               : U8);
}

Quantized dequantized_input(const NodeContext &op) {
  using enum Element;
  const Value &steps = op.input(0, {I8, U8, I16, U16, I32});
  Quantized tensor{linear_quantization(op, steps.type()), steps};
  if (op.integer("output_dtype", 0) != 0)
    tensor.scale = op.builder.converted(tensor.scale, F32);
  return tensor;
}

std::optional<Value> along_axis(const Value &list, const Shape &shape, std::size_t axis) {
  const View whole = list.broadcast(shape);
  for (std::size_t other = 0; other < shape.size(); ++other)
    if (other != axis && shape[other] > 1 && whole.strides[other] != 0)
      return std::nullopt;
  return list.seen_as({{shape[axis]}, {whole.strides[axis]}, whole.offset});
}

std::vector<double> numbers_of(Builder &builder, const Value &constant) {
  const TensorPtr tensor = builder.elements(constant);
  std::vector<double> numbers(tensor->count());
  for (std::size_t index = 0; index < numbers.size(); ++index)
    numbers[index] = tensor->real(index);
  return numbers;
}

Expr real_at(const Quantized &tensor, const Point &point) {
  const auto at = [&](const Value &value) { return cast(Element::F32, element(value, point)); };
  return (at(tensor.steps) - at(tensor.zero)) * at(tensor.scale);
}

Value dequantize(Builder &builder, const Quantized &tensor) {
  return builder.compute(tensor.scale.type(), layout_like({tensor.steps}, tensor.steps.shape),
                         std::bind_front(real_at, tensor));
}

Value quantize(Builder &builder, const View &layout, const Formula &real, const Quantization &how) {
  return builder.compute(how.type(), layout, [&](const Point &point) {
    const auto [least, most] = range_of_steps(how.type());
    const Expr zero = cast(Element::F32, element(how.zero, point));
    const Expr quotient = call("exact_quotient", {real(point), element(how.scale, point)});
    return call("round_within", {quotient, least - zero, most - zero}) + zero;
  });
}

Value quantize(Builder &builder, const Value &real, const Quantization &how) {
  return quantize(builder, layout_like({real}, real.shape), std::bind_front(element, real), how);
}

Quantized quantize_dynamically(Builder &builder, const Value &real) {
  const View one = View::planar({});
  const Expr nothing = literal(Element::F32, 0);
  const auto reach = [&](double sign) {
    const Value largest = builder.compute(Element::F32, one, [&](const Point &) {
      return reduce_axes("larger", real, planar_order(real.rank()), Point(real.rank()),
                         [&](const Point &point) { return element(real, point) * sign; });
    });
    return call("larger", {nothing, element(largest, {})});
  };
  const Expr above = reach(1), below = reach(-1);
  const Value scale = builder.compute(Element::F32, one, [&](const Point &) {
    const Expr step = call("exact_quotient", {above + below, literal(Element::F32, 255)});
    return where(call("Equal", {step, nothing}), literal(Element::F32, 1), step);
  });
  const Value zero = quantize(builder, one, [&](const Point &) { return below; },
                              {scale, Builder::constant(Tensor::zeros(Element::U8, {}))});
  return {{scale, zero}, quantize(builder, real, {scale, zero})};
}

Value dynamic_output(const NodeContext &op, const Quantized &tensor) {
  if (op.output > 2)
    refuse("it has {} outputs, and gives 3", op.node.outputs.size());
  return op.output == 0 ? tensor.steps : op.output == 1 ? tensor.scale : tensor.zero;
}

} // namespace kernelbind::onnx
