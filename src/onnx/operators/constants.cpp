// Operators that are worked out at generation: constants, and the arithmetic of shapes.
#include "onnx/operators/operators.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

namespace kernelbind::onnx {
namespace {

std::int64_t integer_result(Arithmetic operation, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  if (operation == Arithmetic::Divide && b == 0)
    refuse("it divides by zero");
  if (operation == Arithmetic::Divide && b != -1)
    return a / b;
  if (operation == Arithmetic::Add        ? __builtin_add_overflow(a, b, &result)
      : operation == Arithmetic::Subtract ? __builtin_sub_overflow(a, b, &result)
                                          : __builtin_mul_overflow(a, b, &result))
    refuse("its result overflows");
  return result;
}

double real_result(Arithmetic operation, double a, double b) {
  return operation == Arithmetic::Add        ? a + b
         : operation == Arithmetic::Subtract ? a - b
         : operation == Arithmetic::Multiply ? a * b
                                             : a / b;
}

void require_one_type(const Value &a, const Value &b) {
  if (a.type() != b.type())
    refuse("its inputs are {} and {}, and must be of one type", name_of(a.type()),
           name_of(b.type()));
}

/// Calls `of_reals` or `of_integers` on each pair of elements.
Value fold_pairs(Builder &builder, const Value &left, const Value &right, Element type,
                 auto of_reals, auto of_integers) {
  require_one_type(left, right);
  Tensor result = builder.reserve(type, broadcast_shapes(left.shape, right.shape));
  const TensorPtr a = builder.elements(left.seen_as(left.broadcast(result.shape)));
  const TensorPtr b = builder.elements(right.seen_as(right.broadcast(result.shape)));
  for (std::size_t index = 0, count = result.count(); index < count; ++index)
    if (is_real(left.type()))
      result.set_real(index, of_reals(a->real(index), b->real(index)));
    else
      result.set_integer(index, of_integers(a->integer(index), b->integer(index)));
  return Builder::constant(std::move(result));
}

Value known(const NodeContext &op, std::size_t index) {
  return Builder::constant(op.constant(index));
}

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

Value lower_cast(const NodeContext &op) {
  const std::int64_t to = op.required<std::int64_t>("to");
  const auto type = static_cast<Element>(std::clamp<std::int64_t>(to, 0, 1000));
  const Value &input = op.input(0);
  if (type == input.type())
    return input;
  if (!input.is_constant() && type == Element::F32)
    return dequantize(op.builder, op.input(0, {Element::I8, Element::U8}),
                      Quantization::exact(input.type()));
  const TensorPtr from = op.constant(0);
  Tensor result = op.builder.reserve(type, from->shape);
  for (std::size_t index = 0, count = result.count(); index < count; ++index)
    if (is_real(from->type))
      result.set_real(index, from->real(index));
    else
      result.set_integer(index, from->integer(index));
  return Builder::constant(std::move(result));
}

Value lower_gather(const NodeContext &op) {
  const Value &data = op.input(0);
  const std::size_t axis = checked_axis(op.integer("axis", 0), data.rank());
  const TensorPtr indices = op.constant(1);
  const std::int64_t size = data.shape[axis];
  const auto index_at = [&](std::size_t place) {
    const std::int64_t index = indices->integer(place);
    if (index < -size || index >= size)
      refuse("its index {} is outside an axis of size {}", index, size);
    return index < 0 ? index + size : index;
  };
  Shape shape = data.shape;
  shape.insert(shape.erase(shape.begin() + axis), indices->shape.begin(), indices->shape.end());
  if (indices->count() == 1)
    return op.builder.reshape(data.seen_as(data.sliced(axis, index_at(0), 1)), shape);

  const TensorPtr from = op.constant(0);
  Tensor result = op.builder.reserve(data.type(), shape);
  const std::size_t run =
      split_shape(data.shape, planar_order(data.rank()), axis).inner * size_of(data.type());
  for (std::size_t done = 0; done * run < result.bytes.size(); ++done) {
    const std::size_t source = done / indices->count() * size + index_at(done % indices->count());
    std::memcpy(&result.bytes[done * run], &from->bytes[source * run], run);
  }
  return Builder::constant(std::move(result));
}

template <class Comparison>
Value lower_comparison(const NodeContext &op) {
  return fold_pairs(op.builder, known(op, 0), known(op, 1), Element::Bool, Comparison(),
                    Comparison());
}

template <bool TakesLargest>
Value lower_extreme(const NodeContext &op) {
  // Some exporters write a Clip in this way.
  if (op.inputs.size() == 2 && !op.has_only_constants()) {
    const std::size_t limit = op.input(0).is_constant() ? 0 : 1;
    const Value &value = op.floats(1 - limit);
    if (!op.input(limit).is_constant() || op.input(limit).count() != 1)
      refuse("at run time it is supported only with a constant of one element");
    const auto bound = static_cast<float>(op.reals(limit)[0]);
    const Shape shape = broadcast_shapes(value.shape, op.floats(limit).shape);
    return activate(
        op.builder, value.seen_as(value.broadcast(shape)),
        {ActivationKind::Clip, TakesLargest ? bound : -INFINITY, TakesLargest ? INFINITY : bound});
  }
  const auto pick = [](auto a, auto b) { return TakesLargest ? std::max(a, b) : std::min(a, b); };
  Value result = known(op, 0);
  for (std::size_t index = 1; index < op.inputs.size(); ++index)
    result = fold_pairs(op.builder, result, known(op, index), result.type(), pick, pick);
  return result;
}

Value lower_mod(const NodeContext &op) {
  const bool follows_divisor = op.integer("fmod", 0) == 0;
  const auto with_divisor_sign = [&](auto rest, auto b) {
    return follows_divisor && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
  };
  return fold_pairs(
      op.builder, known(op, 0), known(op, 1), op.input(0).type(),
      [&](double a, double b) { return with_divisor_sign(std::fmod(a, b), b); },
      [&](std::int64_t a, std::int64_t b) {
        return with_divisor_sign(a - integer_result(Arithmetic::Divide, a, b) * b, b);
      });
}

Value lower_where(const NodeContext &op) {
  require_one_type(op.input(1), op.input(2));
  const Shape shape =
      broadcast_shapes(op.input(0).shape, broadcast_shapes(op.input(1).shape, op.input(2).shape));
  const auto whole = [&](std::size_t index) {
    const Value value = known(op, index);
    return op.builder.elements(value.seen_as(value.broadcast(shape)));
  };
  const TensorPtr condition = whole(0), yes = whole(1), no = whole(2);
  Tensor result = op.builder.reserve(yes->type, shape);
  const std::size_t size = size_of(yes->type);
  for (std::size_t index = 0, count = result.count(); index < count; ++index)
    std::memcpy(&result.bytes[index * size],
                &(condition->integer(index) ? yes : no)->bytes[index * size], size);
  return Builder::constant(std::move(result));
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

Value lower_reduce_product(const NodeContext &op) {
  const Value &list = op.input(0);
  if (list.rank() != 1)
    refuse("it is supported only on a list of sizes, not on {}", describe(list.type(), list.shape));
  checked_axes(op.integers("axes", 1).value_or(Shape()), 1);
  std::int64_t product = 1;
  for (const std::int64_t size : op.integers(0))
    product = integer_result(Arithmetic::Multiply, product, size);
  const Tensor result = Tensor::of(list.type(), Shape{product});
  return op.integer("keepdims", 1) ? Builder::constant(result) : scalar_of(result);
}

constexpr Operator constant_table[] = {
    {"Constant", 0, "value value_float value_floats value_int value_ints", lower_constant},
    {"ConstantOfShape", 1, "value", lower_constant_of_shape},
    {"Shape", 1, "start end", lower_shape},
    {"Size", 1, "", lower_size},
    {"Cast", 1, "to saturate round_mode", lower_cast},
    {"Gather", 2, "axis", lower_gather},
    {"Equal", 2, "", lower_comparison<std::equal_to<>>},
    {"Less", 2, "", lower_comparison<std::less<>>},
    {"Greater", 2, "", lower_comparison<std::greater<>>},
    {"Min", any_inputs, "", lower_extreme<false>},
    {"Max", any_inputs, "", lower_extreme<true>},
    {"Mod", 2, "fmod=0|1", lower_mod},
    {"Where", 3, "", lower_where},
    {"Range", 3, "stash_type", lower_range},
    {"ReduceProd", 2, "axes keepdims noop_with_empty_axes=0", lower_reduce_product},
    {"Floor", 1, "",
     [](const NodeContext &s) { return fold_unary(s, [](double v) { return std::floor(v); }); }},
    {"Ceil", 1, "",
     [](const NodeContext &s) { return fold_unary(s, [](double v) { return std::ceil(v); }); }},
    {"Reciprocal", 1, "",
     [](const NodeContext &s) { return fold_unary(s, [](double v) { return 1 / v; }); }},
    {"Not", 1, "",
     [](const NodeContext &s) { return fold_unary(s, [](double v) { return 1 - v; }); }}};

} // namespace

Value fold(Builder &builder, Arithmetic operation, const Value &left, const Value &right) {
  return fold_pairs(builder, left, right, left.type(), std::bind_front(real_result, operation),
                    std::bind_front(integer_result, operation));
}

Value fold_unary(const NodeContext &op, double (*function)(double)) {
  const TensorPtr input = op.constant(0);
  Tensor result = op.builder.reserve(input->type, input->shape);
  for (std::size_t index = 0, count = result.count(); index < count; ++index)
    result.set_real(index, function(input->real(index)));
  return Builder::constant(std::move(result));
}

std::span<const Operator> constant_operators() { return constant_table; }

} // namespace kernelbind::onnx
