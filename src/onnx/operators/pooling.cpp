// Operators that sum, or take the largest, over windows or whole axes.
#include "onnx/operators/operators.hpp"
#include "onnx/operators/window.hpp"

#include <algorithm>
#include <functional>

namespace kernelbind::onnx {
namespace {

/// As the registry numbers them.
enum class Pooling { Largest, Mean, MeanWithPadding };

Value pool(Builder &builder, const Window &window, const Value &image, Pooling pooling) {
  const bool is_channels_last = image.is_dense(channels_last_order) && !image.is_planar();
  const Order order = is_channels_last ? channels_last_order : planar_order(4);
  Call call{is_channels_last ? "kernelbind.dnn.pool2d.nhwc.f32" : "kernelbind.dnn.pool2d.nchw.f32",
            window.arguments()};
  call.arguments.insert({{"input", builder.in_order(image, order).storage},
                         {"output_h", window.down.output},
                         {"output_w", window.across.output},
                         {"window_h", window.down.size},
                         {"window_w", window.across.size},
                         {"pooling", static_cast<std::int64_t>(pooling)}});
  const View result = View::dense(window.output_image(window.channels), order);
  return builder.add(std::move(call), Builder::fresh(Element::F32, result));
}

Value pool_bytes(Builder &builder, const Window &window, const Value &image) {
  if (image.type() != Element::I8 || !window.is_plain()) {
    const auto unchanged = Quantization::exact(image.type());
    const Value floats = dequantize(builder, image, unchanged);
    return quantize(builder, pool(builder, window, floats, Pooling::Largest), unchanged);
  }
  Call call{"pocl.dnn.maxpool.i8", window.plain_arguments(),
            window.plain_range(window.images * window.channels)};
  call.arguments["input"] = builder.planar(window.covered_part(image)).storage;
  const View result = View::planar(window.output_image(window.channels));
  return builder.add(std::move(call), Builder::fresh(Element::I8, result));
}

Value largest_in_windows(const NodeContext &op, const Shape &sizes) {
  const Value &input = op.input(0, {Element::F32, Element::I8, Element::U8});
  const Window window(op, input.shape, sizes);
  const Value image = window.as_image(op.builder, input);
  return window.as_result(op.builder, input.type() == Element::F32
                                          ? pool(op.builder, window, image, Pooling::Largest)
                                          : pool_bytes(op.builder, window, image));
}

Value lower_max_pool(const NodeContext &op) {
  return largest_in_windows(op, op.required<Shape>("kernel_shape"));
}

Value lower_global_max_pool(const NodeContext &op) {
  const Shape &shape = op.input(0).shape;
  return largest_in_windows(op,
                            {shape.begin() + std::min<std::size_t>(shape.size(), 2), shape.end()});
}

Value lower_average_pool(const NodeContext &op) {
  const Value &input = op.floats(0);
  const Window window(op, input.shape, op.required<Shape>("kernel_shape"));
  const Pooling pooling =
      op.integer("count_include_pad", 0) ? Pooling::MeanWithPadding : Pooling::Mean;
  return window.as_result(op.builder,
                          pool(op.builder, window, window.as_image(op.builder, input), pooling));
}

/// One call that reduces all of `axes` to give `shape`. It first makes them adjacent in memory.
Value along(Builder &builder, Call call, const Value &input, const Order &axes,
            const Shape &shape) {
  const auto is_chosen = [&](std::size_t axis) { return std::ranges::count(axes, axis) != 0; };
  Order order = input.order();
  const auto first = std::ranges::find_if(
      order, [&](std::size_t axis) { return is_chosen(axis) && input.shape[axis] > 1; });
  const auto start = std::stable_partition(order.begin(), first, std::not_fn(is_chosen));
  std::stable_partition(start, order.end(), is_chosen);
  const SplitShape parts = split_shape(input.shape, order, start - order.begin(), axes.size());
  call.arguments = {{"input", builder.in_order(input, order).storage},
                    {"outer", parts.outer},
                    {"extent", parts.extent},
                    {"inner", parts.inner}};
  return builder.add(std::move(call), Builder::fresh(Element::F32, View::dense(shape, order)));
}

Order axes_from(std::size_t first, std::size_t rank) {
  Order axes = planar_order(rank);
  std::erase_if(axes, [&](std::size_t axis) { return axis < first; });
  return axes;
}

Value mean(Builder &builder, const Value &input, const Order &axes) {
  Shape shape = input.shape;
  for (const std::size_t axis : axes)
    shape[axis] = 1;
  return along(builder, {"kernelbind.dnn.mean.f32", {}}, input, axes, shape);
}

Value lower_global_average_pool(const NodeContext &op) {
  return mean(op.builder, op.floats(0), axes_from(2, op.floats(0).rank()));
}

Value lower_reduce_mean(const NodeContext &op) {
  const Value &input = op.floats(0);
  Order axes = checked_axes(op.integers("axes", 1).value_or(Shape()), input.rank());
  if (axes.empty() && op.integer("noop_with_empty_axes", 0))
    return input;
  if (axes.empty())
    axes = planar_order(input.rank());
  const Value result = mean(op.builder, input, axes);
  Shape shape;
  for (std::size_t axis = 0; axis < input.rank(); ++axis)
    if (op.integer("keepdims", 1) || std::ranges::count(axes, axis) == 0)
      shape.push_back(result.shape[axis]);
  return op.builder.reshape(result, shape);
}

Value lower_softmax(const NodeContext &op) {
  const Value &input = op.floats(0);
  // Before opset 13, the axis and all after it count as one.
  const bool flattens = op.opset < 13;
  const std::size_t axis = checked_axis(op.integer("axis", flattens ? 1 : -1), input.rank());
  return along(op.builder, {"kernelbind.dnn.softmax.f32", {}, {}, "input"}, input,
               flattens ? axes_from(axis, input.rank()) : Order{axis}, input.shape);
}

constexpr Operator pooling_table[] = {
    {"MaxPool", 1,
     "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID ceil_mode dilations kernel_shape pads "
     "storage_order strides",
     lower_max_pool},
    {"AveragePool", 1,
     "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID ceil_mode count_include_pad dilations "
     "kernel_shape pads strides",
     lower_average_pool},
    {"GlobalMaxPool", 1, "", lower_global_max_pool},
    {"GlobalAveragePool", 1, "", lower_global_average_pool},
    {"ReduceMean", 2, "axes keepdims noop_with_empty_axes", lower_reduce_mean},
    {"Softmax", 1, "axis", lower_softmax}};

} // namespace

std::span<const Operator> pooling_operators() { return pooling_table; }

} // namespace kernelbind::onnx
