// Convolutions of floats and halves.
#include "onnx/operators/operators.hpp"
#include "onnx/operators/window.hpp"

#include <algorithm>

namespace kernelbind::onnx {
namespace {

/// Adds all that the entry takes beyond the window, the input and the weights.
Value convolve(Builder &builder, Arguments arguments, const Value &result, bool channels_last) {
  const auto size = [&](const char *name) { return std::get<std::int64_t>(arguments.at(name)); };
  if (!arguments.contains("bias"))
    arguments["bias"] = Builder::constant(builder.reserve(Element::F32, {size("filt_k")})).storage;
  arguments.insert({{"residual", StoragePtr()},
                    {"activation", 0},
                    {"activation_a", 0.0F},
                    {"activation_b", 0.0F}});
  if (channels_last)
    arguments.insert({{"input_offset", 0},
                      {"input_pitch", size("input_c")},
                      {"output_offset", 0},
                      {"output_pitch", size("filt_k")},
                      {"input_scale", StoragePtr()},
                      {"scale_input", 0},
                      {"residual_mode", 0},
                      {"allow_tf32", 0}});
  else
    arguments["add_residual"] = 0;
  return builder.add(
      {std::string(channels_last ? pitched_convolution : fused_planar), std::move(arguments)},
      result);
}

const Value &bias_of(const NodeContext &op, std::int64_t filters) {
  if (op.floats(2).shape != Shape{filters})
    refuse("its bias must have a value for each of its {} filters", filters);
  return op.floats(2);
}

Value lower_conv(const NodeContext &op) {
  Builder &builder = op.builder;
  const Value &input = op.floats(0), &weights = op.input(1, {input.type()});
  const Window window = convolution_window(op, input, weights);
  const bool channels_last = builder.wants_channels_last();
  const Order order = channels_last ? channels_last_order : planar_order(4);
  Arguments arguments = convolution_arguments(op, window, weights);
  arguments["input"] = builder.in_order(window.as_image(builder, input), order).storage;
  if (op.has(2))
    arguments["bias"] =
        builder.planar(builder.converted(bias_of(op, weights.shape[0]), Element::F32)).storage;
  const Value result =
      Builder::fresh(input.type(), View::dense(window.output_image(weights.shape[0]), order));
  return window.as_result(builder, convolve(builder, std::move(arguments), result, channels_last));
}

/// The axes of the convolution whose transpose this is, so `input` is the node's output.
std::vector<Window::Axis> transposed_axes(const NodeContext &op, const Shape &input,
                                          const Shape &sizes) {
  std::vector<Window::Axis> axes = stated_axes(op, input, sizes);
  const Shape extra = op.attribute<Shape>("output_padding").value_or(Shape(axes.size()));
  const std::optional<Shape> wanted = op.attribute<Shape>("output_shape");
  if (extra.size() != axes.size() || (wanted && wanted->size() < axes.size()))
    refuse("its output_padding and output_shape need a number for each of {} axes", axes.size());
  const std::string auto_pad = op.text("auto_pad", "NOTSET");
  for (std::size_t index = 0; Window::Axis & axis : axes) {
    axis.output = axis.input;
    const std::int64_t whole = axis.covered() + count_of({extra[index]});
    if (wanted || auto_pad.starts_with("SAME")) {
      axis.input = count_of(
          {wanted ? wanted->rbegin()[axes.size() - 1 - index] : axis.output * axis.stride});
      const std::int64_t total = std::max<std::int64_t>(whole - axis.input, 0);
      axis.before = auto_pad == "SAME_UPPER" ? total / 2 : total - total / 2;
    } else {
      axis.input = whole - axis.before - axis.after;
    }
    ++index;
  }
  return axes;
}

/// A 1 x 1 convolution gives what each pixel adds through each tap, and each output sums its share.
Value lower_transposed_conv(const NodeContext &op) {
  Builder &builder = op.builder;
  const Value &input = op.floats(0), &weights = op.input(1, {input.type()});
  const std::int64_t groups = op.integer("group", 1);
  if (weights.rank() != input.rank() || input.rank() < 3 || groups < 1 ||
      weights.shape[0] != input.shape[1] || input.shape[1] % groups != 0)
    refuse("its weights [{}] in {} groups do not fit its input [{}]",
           fmt::join(weights.shape, ", "), groups, fmt::join(input.shape, ", "));
  const Shape sizes = window_sizes(op, weights);
  const std::vector<Window::Axis> axes = transposed_axes(op, input.shape, sizes);
  const std::int64_t images = input.shape[0], channels = input.shape[1], own = weights.shape[1];
  const std::int64_t taps = count_of(sizes), pixels = input.count() / images / channels;
  const bool channels_last = builder.wants_channels_last();
  const Value cut = builder.reshape(weights, {groups, channels / groups, own, taps});
  const Value shares =
      convolve_pointwise(builder, builder.reshape(input, {images, channels, pixels}),
                         cut.seen_as(cut.transposed({0, 3, 2, 1})), groups, channels_last);

  Shape shape{images, groups * own};
  for (const Window::Axis &axis : axes)
    shape.push_back(axis.input);
  Order order = planar_order(shape.size());
  if (channels_last)
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return builder.compute(input.type(), View::dense(shape, order), [&](const Point &point) {
    Point steps;
    Index tap, pixel;
    Expr is_reached = literal(Element::Bool, 1);
    for (std::size_t index = 2; const Window::Axis &axis : axes) {
      // Without dilation, only every stride-th tap reaches an output.
      const Index place = point[index++] + axis.before;
      const bool skips = axis.dilation == 1;
      const Index step = steps.emplace_back(
          variable(skips ? (axis.size + axis.stride - 1) / axis.stride : axis.size));
      const Index own_tap = skips ? place % axis.stride + step * axis.stride : step;
      const Index start = place - step * axis.dilation;
      const Index source = skips ? place / axis.stride - step : start / axis.stride;
      is_reached = both(both(is_reached, within(source, axis.output)),
                        skips ? within(own_tap, axis.size) : within(start % axis.stride, 1));
      tap = tap * axis.size + clamped(own_tap, axis.size);
      pixel = pixel * axis.output + clamped(source, axis.output);
    }
    const Index filter = (point[1] / own * taps + tap) * own + point[1] % own;
    const Expr share = element(shares, {point[0], filter, pixel});
    const Expr sum = reduce("Add", steps, where(is_reached, share, literal(share->type, 0)));
    return op.has(2) ? sum + element(bias_of(op, shape[1]), {point[1]}) : sum;
  });
}

constexpr Operator convolution_table[] = {
    {"Conv", 3,
     "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID dilations group kernel_shape pads strides",
     lower_conv},
    {"ConvTranspose", 3,
     "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID dilations group kernel_shape output_padding "
     "output_shape pads strides",
     lower_transposed_conv}};

} // namespace

Value convolve_pointwise(Builder &builder, const Value &input, const Value &weights,
                         std::int64_t groups, bool channels_last) {
  const Order order = channels_last ? Order{0, 2, 1} : planar_order(3);
  const std::int64_t filters = weights.count() / (input.shape[1] / groups);
  Arguments arguments = pointwise_arguments(input.shape, filters, groups);
  arguments.insert({{"input", builder.in_order(input, order).storage},
                    {"weights", builder.planar(weights).storage}});
  const View result = View::dense({input.shape[0], filters, input.shape[2]}, order);
  return convolve(builder, std::move(arguments), Builder::fresh(input.type(), result),
                  channels_last);
}

std::span<const Operator> convolution_operators() { return convolution_table; }

} // namespace kernelbind::onnx
