// Operators that move elements and compute nothing. Most only make another view.
#include "onnx/loops/fold.hpp"
#include "onnx/operators/operators.hpp"

#include <algorithm>
#include <numeric>

namespace kernelbind::onnx {
namespace {

Value lower_identity(const NodeContext &op) { return op.input(0); }

Value lower_dropout(const NodeContext &op) {
  if (op.has(2) && op.spread(2, 1)[0] != 0)
    refuse("training is not supported");
  if (op.output == 0)
    return op.input(0);
  // Before opset 10, the mask is of the input's type.
  const Element type = op.opset < 10 ? op.input(0).type() : Element::Bool;
  return {View::planar({}).broadcast(op.input(0).shape), op.builder.stored(type, Shape{1})};
}

Value lower_reshape(const NodeContext &op) {
  const Value &input = op.input(0);
  Shape shape = op.integers(1);
  for (std::size_t axis = 0; axis < std::min(shape.size(), input.rank()); ++axis)
    if (shape[axis] == 0 && !op.integer("allowzero", 0))
      shape[axis] = input.shape[axis];
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    *open = input.count() / std::max<std::int64_t>(count_of(shape), 1);
  }
  return op.builder.reshape(input, shape);
}

Value lower_flatten(const NodeContext &op) {
  const Value &input = op.input(0);
  const std::int64_t given = op.integer("axis", 1);
  const std::size_t axis =
      given == std::ssize(input.shape) ? input.rank() : checked_axis(given, input.rank());
  const SplitShape parts = split_shape(input.shape, planar_order(input.rank()), axis, 0);
  return op.builder.reshape(input, {parts.outer, parts.inner});
}

Value lower_squeeze(const NodeContext &op) {
  const Value &input = op.input(0);
  const Order axes = checked_axes(op.integers("axes", 1).value_or(Shape()), input.rank());
  Shape shape;
  for (std::size_t axis = 0; axis < input.rank(); ++axis)
    if (axes.empty() ? input.shape[axis] != 1 : std::ranges::count(axes, axis) == 0)
      shape.push_back(input.shape[axis]);
  return op.builder.reshape(input, shape);
}

Value lower_unsqueeze(const NodeContext &op) {
  const Value &input = op.input(0);
  const Shape given = op.required_integers("axes", 1);
  Order axes = checked_axes(given, input.rank() + given.size());
  std::ranges::sort(axes);
  Shape shape = input.shape;
  for (const std::size_t axis : axes)
    shape.insert(shape.begin() + axis, 1);
  return op.builder.reshape(input, shape);
}

Value lower_transpose(const NodeContext &op) {
  const Value &input = op.input(0);
  Order axes = planar_order(input.rank());
  std::ranges::reverse(axes);
  if (const auto given = op.attribute<Shape>("perm"))
    axes = checked_axes(*given, input.rank());
  if (axes.size() != input.rank())
    refuse("its perm has {} axes, and its input has {}", axes.size(), input.rank());
  return input.seen_as(input.transposed(axes));
}

Value lower_expand(const NodeContext &op) {
  const Value &input = op.input(0);
  return input.seen_as(input.broadcast(broadcast_shapes(input.shape, op.integers(1))));
}

Value lower_slice(const NodeContext &op) {
  const Value &input = op.input(0);
  const Shape starts = op.required_integers("starts", 1), ends = op.required_integers("ends", 2);
  const auto given = op.integers("axes", 3);
  const Order axes = given ? checked_axes(*given, input.rank()) : planar_order(starts.size());
  const Shape steps = op.has(4) ? op.integers(4) : Shape(starts.size(), 1);
  if (ends.size() != starts.size() || axes.size() != starts.size() ||
      steps.size() != starts.size() || starts.size() > input.rank() ||
      std::ranges::count(steps, 0) != 0)
    refuse("it needs a start, an end and a step other than 0 for each of its axes");
  View view = input;
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const std::int64_t size = input.shape[axes[index]];
    if (size == 0)
      continue;
    const std::int64_t step = std::clamp(steps[index], -size, size), back = step < 0;
    const auto bounded = [&](std::int64_t place, std::int64_t least) {
      return std::clamp(place < 0 ? place + size : place, least, size - back);
    };
    const std::int64_t start = bounded(starts[index], 0), end = bounded(ends[index], -back);
    const std::int64_t count = (end - start + step + (back ? 1 : -1)) / step;
    view = view.sliced(axes[index], start, std::max<std::int64_t>(count, 0), step);
  }
  return input.seen_as(view);
}

Value lower_split(const NodeContext &op) {
  constexpr std::int64_t most_parts = 1024;
  const Value &input = op.input(0);
  const std::size_t axis = checked_axis(op.integer("axis", 0), input.rank());
  const std::int64_t whole = input.shape[axis], parts = std::ssize(op.node.outputs);
  if (parts > most_parts)
    refuse("it has {} outputs, and the limit is {}", parts, most_parts);
  // Since opset 18, the last of equal parts may be smaller.
  Shape sizes(parts, (whole + parts - 1) / parts);
  if (op.opset >= 18)
    sizes.back() = whole - sizes.back() * (parts - 1);
  sizes = op.integers("split", 1).value_or(sizes);
  if (std::ssize(sizes) != parts || op.integer("num_outputs", parts) != parts ||
      std::ranges::min(sizes) < 0 || std::ranges::max(sizes) > whole ||
      std::reduce(sizes.begin(), sizes.end()) != whole)
    refuse("its {} outputs cannot split an axis of {} into [{}]", parts, whole,
           fmt::join(sizes, ", "));
  const std::int64_t start = std::reduce(sizes.begin(), sizes.begin() + op.output);
  return input.seen_as(input.sliced(axis, start, sizes[op.output]));
}

/// Moves square blocks of pixels out of the channels, or into them.
template <bool ToSpace>
Value lower_blocks(const NodeContext &op) {
  const Value &input = op.input(0);
  const std::int64_t side = op.required<std::int64_t>("blocksize"), area = count_of({side, side});
  if (input.rank() != 4 || side == 0 ||
      (ToSpace ? input.shape[1] % area : input.shape[2] % side + input.shape[3] % side) != 0)
    refuse("[{}] cannot be cut into blocks of {}", fmt::join(input.shape, ", "), side);
  const auto moved = [&](const Shape &cut, const Order &axes, const Shape &result) {
    const Value parts = op.builder.reshape(input, cut);
    return op.builder.reshape(parts.seen_as(parts.transposed(axes)), result);
  };
  const std::int64_t n = input.shape[0], c = input.shape[1], h = input.shape[2], w = input.shape[3];
  const bool depth_leads = op.text("mode", "DCR") == "DCR";
  if (!ToSpace)
    return moved({n, c, h / side, side, w / side, side},
                 depth_leads ? Order{0, 3, 5, 1, 2, 4} : Order{0, 1, 3, 5, 2, 4},
                 {n, c * area, h / side, w / side});
  const Shape result{n, c / area, h * side, w * side};
  return depth_leads ? moved({n, side, side, c / area, h, w}, {0, 3, 4, 1, 5, 2}, result)
                     : moved({n, c / area, side, side, h, w}, {0, 1, 4, 2, 5, 3}, result);
}

Value joined_constants(const NodeContext &op, const View &whole, std::size_t axis) {
  Tensor result = op.builder.reserve(op.input(0).type(), whole.shape);
  for (std::int64_t start = 0; const Value &input : op.inputs) {
    const View part = whole.sliced(axis, start, input.shape[axis]);
    if (input.count() != 0)
      fold_into(Builder::loop_for(part, std::bind_front(element, input)), result);
    start += input.shape[axis];
  }
  return Builder::constant(std::move(result));
}

Value lower_concat(const NodeContext &op) {
  const Value &first = op.input(0);
  const std::size_t axis = checked_axis(op.required<std::int64_t>("axis"), first.rank());
  Shape shape = first.shape;
  for (std::size_t index = 1; index < op.inputs.size(); ++index) {
    const Value &next = op.input(index);
    Shape others = next.shape;
    if (next.rank() == first.rank())
      others[axis] = first.shape[axis];
    if (others != first.shape || next.type() != first.type())
      refuse("{} and {} cannot be joined along axis {}", describe(first.type(), first.shape),
             describe(next.type(), next.shape), axis);
    shape[axis] += next.shape[axis];
  }
  if (op.inputs.size() == 1)
    return first;
  const View whole = layout_like(op.inputs, shape);
  // Nothing is written to a result with no elements, so it is a constant too.
  if (op.has_only_constants() || whole.count() == 0)
    return joined_constants(op, whole, axis);
  const Value result = Builder::fresh(first.type(), whole);
  for (std::int64_t start = 0; const Value &input : op.inputs) {
    if (input.count() != 0)
      op.builder.copy(input, result.seen_as(whole.sliced(axis, start, input.shape[axis])));
    start += input.shape[axis];
  }
  return result;
}

constexpr Operator layout_table[] = {
    {"Identity", 1, "", lower_identity},
    {"Dropout", 3, "is_test ratio seed", lower_dropout, true},
    {"Reshape", 2, "allowzero", lower_reshape},
    {"Flatten", 1, "axis", lower_flatten},
    {"Squeeze", 2, "axes", lower_squeeze},
    {"Unsqueeze", 2, "axes", lower_unsqueeze},
    {"Transpose", 1, "perm", lower_transpose},
    {"Expand", 2, "", lower_expand},
    {"Slice", 5, "axes starts ends", lower_slice},
    {"Split", 2, "axis num_outputs split", lower_split, true},
    {"DepthToSpace", 1, "blocksize mode=DCR|CRD", lower_blocks<true>},
    {"SpaceToDepth", 1, "blocksize mode=DCR|CRD", lower_blocks<false>},
    {"Concat", any_inputs, "axis", lower_concat}};

} // namespace

std::span<const Operator> layout_operators() { return layout_table; }

} // namespace kernelbind::onnx
