// Operators that are worked out at generation: constants, shapes and ranges.
#include "onnx/operators/operators.hpp"

#include <algorithm>
#include <cmath>

namespace kernelbind::onnx {
namespace {

Value scalar_of(Tensor list) {
  list.shape.clear();
  return Builder::constant(std::move(list));
}

Value lower_constant(const NodeContext &op) {
  if (const auto value = op.attribute<float>("value_float"))
    return scalar_of(Tensor::of(Element::F32, std::vector{*value}));
  if (const auto value = op.attribute<std::int64_t>("value_int"))
    return scalar_of(Tensor::of(Element::I64, Shape{*value}));
  if (const auto values = op.attribute<std::vector<float>>("value_floats"))
    return Builder::constant(Tensor::of(Element::F32, *values));
  if (const auto values = op.attribute<Shape>("value_ints"))
    return Builder::constant(Tensor::of(Element::I64, *values));
  return Builder::constant(op.required<TensorPtr>("value"));
}

Value lower_constant_of_shape(const NodeContext &op) {
  const auto given = op.attribute<TensorPtr>("value");
  if (given && count_of((*given)->shape) != 1)
    refuse("its value must have one element");
  const Value value = scalar_of(given ? **given : Tensor::zeros(Element::F32, {1}));
  return value.seen_as(value.broadcast(op.integers(0)));
}

Value lower_shape(const NodeContext &op) {
  const Shape &shape = op.input(0).shape;
  const std::int64_t rank = std::ssize(shape);
  const auto bound = [&](const std::string &name, std::int64_t usual) {
    const std::int64_t axis = op.integer(name, usual);
    return shape.begin() + std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const auto first = bound("start", 0), end = std::max(first, bound("end", rank));
  return Builder::constant(Tensor::of(Element::I64, Shape(first, end)));
}

Value lower_size(const NodeContext &op) {
  return scalar_of(Tensor::of(Element::I64, Shape{op.input(0).count()}));
}

Value lower_range(const NodeContext &op) {
  const double start = op.spread(0, 1)[0], limit = op.spread(1, 1)[0];
  const double step = op.spread(2, 1)[0], count = std::ceil((limit - start) / step);
  if (!(std::max({count, std::abs(start), std::abs(limit)}) < 0x1p53) || step == 0)
    refuse("its range from {} to {} by {} is too large", start, limit, step);
  Tensor result =
      op.builder.reserve(op.input(0).type(), {static_cast<std::int64_t>(std::max(count, 0.0))});
  for (std::size_t index = 0; index < result.count(); ++index)
    result.set_real(index, start + static_cast<double>(index) * step);
  return Builder::constant(std::move(result));
}

constexpr Operator constant_table[] = {
    {"Constant", 0, "value value_float value_floats value_int value_ints", lower_constant},
    {"ConstantOfShape", 1, "value", lower_constant_of_shape},
    {"Shape", 1, "start end", lower_shape},
    {"Size", 1, "", lower_size},
    {"Range", 3, "stash_type", lower_range}};

} // namespace

std::span<const Operator> constant_operators() { return constant_table; }

} // namespace kernelbind::onnx
