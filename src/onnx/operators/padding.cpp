// Operators that extend, repeat or mask a tensor by a rule on its indices.
#include "onnx/operators/operators.hpp"

#include <algorithm>

namespace kernelbind::onnx {
namespace {

/// The element that fills a place outside an axis.
Index folded_back(const Index &index, std::int64_t size, const std::string &mode) {
  if (mode == "wrap")
    return index % size;
  if (mode != "reflect" || size == 1 || (index->low >= 0 && index->high < size))
    return clamped(index, size);
  const std::int64_t period = 2 * (size - 1);
  const Index phase = index % period;
  return clamped(call("Min", {phase, Index(period) - phase}), size);
}

Value lower_pad(const NodeContext &op) {
  Value inside = op.input(0);
  const Shape pads = op.required_integers("pads", 1);
  const Order axes =
      op.has(3) ? checked_axes(op.integers(3), inside.rank()) : planar_order(inside.rank());
  if (pads.size() != 2 * axes.size())
    refuse("it has {} pads for {} axes", pads.size(), axes.size());
  if (std::ranges::count(pads, 0) == std::ssize(pads))
    return inside;
  Shape shape = inside.shape, starts(inside.rank());
  for (std::size_t index = 0; index < axes.size(); ++index) {
    constexpr std::int64_t zero = 0, limit = std::int64_t{1} << 31;
    const std::size_t axis = axes[index];
    const std::int64_t before = std::clamp(pads[index], -limit, limit);
    const std::int64_t after = std::clamp(pads[axes.size() + index], -limit, limit);
    const std::int64_t kept = shape[axis] + std::min(before, zero) + std::min(after, zero);
    if (kept <= 0)
      refuse("its pads leave nothing of axis {}", axis);
    inside = inside.seen_as(inside.sliced(axis, std::max(-before, zero), kept));
    starts[axis] = std::max(before, zero);
    shape[axis] += before + after;
  }
  if (op.has(2) && op.typed(2, inside.type()).count() != 1)
    refuse("its value must have one element");
  const Expr border = op.has(2) ? load(op.input(2).storage, op.input(2).offset)
                                : literal(inside.type(), op.real("value", 0));
  const std::string mode = op.text("mode", "constant");
  return op.builder.compute(inside.type(), layout_like({inside}, shape), [&](Point point) {
    Expr is_inside = literal(Element::Bool, 1);
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      const Index index = point[axis] - starts[axis];
      is_inside = both(is_inside, within(index, inside.shape[axis]));
      point[axis] = folded_back(index, inside.shape[axis], mode);
    }
    return mode == "constant" ? where(is_inside, element(inside, point), border)
                              : element(inside, point);
  });
}

Value lower_tile(const NodeContext &op) {
  const Value &input = op.input(0);
  Shape shape = op.integers(1);
  if (shape.size() != input.rank())
    refuse("it has {} repeats for {} axes", shape.size(), input.rank());
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    shape[axis] = count_of({shape[axis], input.shape[axis]});
  return op.builder.compute(input.type(), layout_like({input}, shape), [&](Point point) {
    for (std::size_t axis = 0; axis < point.size(); ++axis)
      point[axis] = point[axis] % input.shape[axis];
    return element(input, point);
  });
}

/// How far above the main diagonal a point is.
Expr diagonal_of(const Point &point) {
  if (point.size() < 2)
    refuse("its input must have at least 2 axes");
  return cast(Element::I64, point.back() - point[point.size() - 2]);
}

Value lower_triangle(const NodeContext &op) {
  const Value &input = op.input(0);
  if (op.has(1) && op.typed(1, Element::I64).count() != 1)
    refuse("its k must have one element");
  const Expr edge =
      op.has(1) ? load(op.input(1).storage, op.input(1).offset) : literal(Element::I64, 0);
  return op.builder.compute(
      input.type(), layout_like({input}, input.shape), [&](const Point &point) {
        const Expr is_kept = call(op.integer("upper", 1) ? "GreaterOrEqual" : "LessOrEqual",
                                  {diagonal_of(point), edge});
        return where(is_kept, element(input, point), literal(input.type(), 0));
      });
}

Value lower_eye(const NodeContext &op) {
  const std::int64_t type = op.integer("dtype", static_cast<int>(op.input(0).type()));
  const Expr edge = literal(Element::I64, static_cast<double>(op.integer("k", 0)));
  return op.builder.compute(
      checked_element(type), View::planar(op.input(0).shape),
      [&](const Point &point) { return call("Equal", {diagonal_of(point), edge}); });
}

constexpr Operator padding_table[] = {
    {"Pad", 4, "mode=constant|reflect|edge|wrap pads value", lower_pad},
    {"Tile", 2, "", lower_tile},
    {"Trilu", 2, "upper", lower_triangle},
    {"EyeLike", 1, "dtype k", lower_eye}};

} // namespace

std::span<const Operator> padding_operators() { return padding_table; }

} // namespace kernelbind::onnx
