// Operators that take the mean or the largest value in each window.
#include "onnx/operators/operators.hpp"
#include "onnx/operators/window.hpp"

#include <algorithm>

namespace kernelbind::onnx {
namespace {

using PoolAxes = std::vector<Window::Axis>;

Value pooled(const NodeContext &op, const PoolAxes &axes, const Formula &formula) {
  const Value &input = op.input(0);
  Shape shape{input.shape[0], input.shape[1]};
  for (const Window::Axis &axis : axes)
    shape.push_back(axis.output);
  return op.builder.compute(input.type(), layout_like({input}, shape), formula);
}

/// Joins the elements in the window of an output's point, and leaves out the padding.
Expr join_window(std::string_view function, const Value &input, const PoolAxes &axes, Point point) {
  Point taps;
  Expr is_inside = literal(Element::Bool, 1);
  for (std::size_t index = 2; const Window::Axis &axis : axes) {
    const Index place = point[index] * axis.stride +
                        taps.emplace_back(variable(axis.size)) * axis.dilation - axis.before;
    point[index++] = clamped(place, axis.input);
    // For the largest value, the edge can stand in for the padding if it is in the window too.
    if (function == "Add" || axis.dilation > 1 || std::max(axis.before, axis.after) >= axis.size)
      is_inside = both(is_inside, within(place, axis.input));
  }
  const Expr value = element(input, point);
  return reduce(function, taps, where(is_inside, value, identity_of(function, value->type)));
}

Value pool_with_pocls_entry(Builder &builder, const Window &window, const Value &input) {
  Call call{"pocl.dnn.maxpool.i8", window.plain_arguments(),
            window.plain_range(window.images * window.channels)};
  call.arguments["input"] =
      builder.planar(window.covered_part(window.as_image(builder, input))).storage;
  const View result = View::planar(window.output_image(window.channels));
  return window.as_result(builder,
                          builder.add(std::move(call), Builder::fresh(Element::I8, result)));
}

Value lower_max_pool(const NodeContext &op) {
  const Value &input =
      op.input(0, {Element::F32, Element::F16, Element::F64, Element::I8, Element::U8});
  const Shape sizes = op.required<Shape>("kernel_shape");
  const PoolAxes axes = window_axes(op, input.shape, sizes);
  if (input.type() == Element::I8 && axes.size() <= 2 && !op.builder.wants_channels_last())
    if (const Window window(op, input.shape, sizes); window.is_plain())
      return pool_with_pocls_entry(op.builder, window, input);
  return pooled(op, axes,
                [&](const Point &point) { return join_window("larger", input, axes, point); });
}

/// How many of a window's taps along an axis are counted, for an output's index.
Expr counted_taps(const NodeContext &op, const Window::Axis &axis, const Index &output) {
  const bool counts_padding = op.integer("count_include_pad", 0);
  const std::int64_t low = counts_padding ? -axis.before : 0;
  const std::int64_t end = axis.input + (counts_padding ? axis.after : 0);
  const Index first = output * axis.stride - axis.before;
  if (first->low >= low && first->high + axis.reach() <= end)
    return Index(axis.size);
  const auto taps_before = [&](std::int64_t place) {
    return clamped((Index(place + axis.dilation - 1) - first) / axis.dilation, axis.size + 1);
  };
  return taps_before(end) - taps_before(low);
}

Value lower_average_pool(const NodeContext &op) {
  const Value &input = op.input(0, {Element::F32, Element::F16, Element::F64});
  const PoolAxes axes = window_axes(op, input.shape, op.required<Shape>("kernel_shape"));
  return pooled(op, axes, [&](const Point &point) {
    const Expr sum = join_window("Add", input, axes, point);
    Expr count = literal(sum->type, 1);
    for (std::size_t index = 2; const Window::Axis &axis : axes)
      count = count * cast(sum->type, counted_taps(op, axis, point[index++]));
    return sum / call("larger", {count, literal(sum->type, 1)});
  });
}

constexpr Operator pooling_table[] = {
    {"MaxPool", 1,
     "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID ceil_mode dilations kernel_shape pads "
     "storage_order strides",
     lower_max_pool},
    {"AveragePool", 1,
     "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID ceil_mode count_include_pad dilations "
     "kernel_shape pads strides",
     lower_average_pool}};

} // namespace

std::span<const Operator> pooling_operators() { return pooling_table; }

} // namespace kernelbind::onnx
