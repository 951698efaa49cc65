#include "onnx/operators/window.hpp"

#include <algorithm>

namespace kernelbind::onnx {
namespace {

constexpr std::int64_t longest_reach = 1 << 24;

Shape checked_sizes(const std::string &name, const Shape &values, std::size_t count,
                    std::int64_t least) {
  if (values.size() != count || std::ranges::min(values) < least ||
      std::ranges::max(values) > longest_reach)
    refuse("its {} are [{}], and must be {} numbers from {} to {}", name, fmt::join(values, ", "),
           count, least, longest_reach);
  return values;
}

void fit_window(Window::Axis &axis, const std::string &auto_pad, bool rounds_up) {
  if (auto_pad.starts_with("SAME")) {
    axis.output = (axis.input + axis.stride - 1) / axis.stride;
    const std::int64_t total = std::max<std::int64_t>(axis.covered() - axis.input, 0);
    axis.before = auto_pad == "SAME_UPPER" ? total / 2 : total - total / 2;
    axis.after = total - axis.before;
  }
  rounds_up = rounds_up && auto_pad == "NOTSET";
  const std::int64_t room =
      axis.before + axis.input + axis.after - axis.reach() + (rounds_up ? axis.stride - 1 : 0);
  if (room < 0 || axis.reach() > longest_reach)
    refuse("its window of {} does not fit its input of {}", axis.reach(), axis.input);
  axis.output = room / axis.stride + 1;
  // Rounding up adds no window that would start in the padding.
  if (rounds_up && (axis.output - 1) * axis.stride >= axis.before + axis.input)
    --axis.output;
}

} // namespace

std::vector<Window::Axis> stated_axes(const NodeContext &op, const Shape &input,
                                      const Shape &sizes) {
  if (input.size() < 3)
    refuse("its input has {} axes, and must have at least 3", input.size());
  const std::size_t count = input.size() - 2;
  const auto list = [&](const std::string &name, std::size_t length, std::int64_t least) {
    return checked_sizes(name, op.attribute<Shape>(name).value_or(Shape(length, least)), length,
                         least);
  };
  count_of(checked_sizes("window's sizes", sizes, count, 1));
  const Shape strides = list("strides", count, 1), dilations = list("dilations", count, 1);
  const Shape pads =
      op.text("auto_pad", "NOTSET") == "NOTSET" ? list("pads", 2 * count, 0) : Shape(2 * count);
  std::vector<Window::Axis> axes;
  for (std::size_t index = 0; index < count; ++index)
    axes.push_back({input[2 + index], sizes[index], strides[index], dilations[index], pads[index],
                    pads[count + index]});
  return axes;
}

std::vector<Window::Axis> window_axes(const NodeContext &op, const Shape &input,
                                      const Shape &sizes) {
  std::vector<Window::Axis> axes = stated_axes(op, input, sizes);
  for (Window::Axis &axis : axes)
    fit_window(axis, op.text("auto_pad", "NOTSET"), op.integer("ceil_mode", 0));
  return axes;
}

Window::Window(const NodeContext &op, const Shape &input, const Shape &sizes) : rank(input.size()) {
  if (rank != 3 && rank != 4)
    refuse("only 1-D and 2-D are supported, and its input has {} axes", rank);
  images = input[0];
  channels = input[1];
  const std::vector<Axis> axes = window_axes(op, input, sizes);
  across = axes.back();
  if (rank == 4)
    down = axes.front();
}

Value Window::as_image(Builder &builder, const Value &value) const {
  return builder.reshape(value, {images, channels, down.input, across.input});
}

Shape Window::output_image(std::int64_t planes) const {
  return {images, planes, down.output, across.output};
}

Value Window::as_result(Builder &builder, const Value &image) const {
  return rank == 4 ? image : builder.reshape(image, {images, image.shape[1], across.output});
}

Arguments Window::arguments() const {
  return {{"input_n", images},
          {"input_c", channels},
          {"input_h", down.input},
          {"input_w", across.input},
          {"stride_h", down.stride},
          {"stride_w", across.stride},
          {"dilation_h", down.dilation},
          {"dilation_w", across.dilation},
          {"padding_h", down.before},
          {"padding_w", across.before},
          {"padding_bottom", down.after},
          {"padding_right", across.after}};
}

bool Window::is_plain() const {
  return std::ranges::all_of(std::initializer_list<Axis>{down, across}, [](const Axis &axis) {
    return axis.before == 0 && axis.covered() <= axis.input && axis.reach() == axis.size;
  });
}

Value Window::covered_part(const Value &image) const {
  return image.seen_as(image.sliced(2, 0, down.covered()).sliced(3, 0, across.covered()));
}

Arguments Window::plain_arguments() const {
  return {{"window_size_x", across.size},
          {"window_size_y", down.size},
          {"stride_x", across.stride},
          {"stride_y", down.stride}};
}

std::vector<std::size_t> Window::plain_range(std::int64_t planes) const {
  const Shape range{across.output, down.output, planes};
  return {range.begin(), range.end()};
}

Shape window_sizes(const NodeContext &op, const Value &weights) {
  Shape sizes(weights.shape.begin() + 2, weights.shape.end());
  if (op.attribute<Shape>("kernel_shape").value_or(sizes) != sizes)
    refuse("its kernel_shape is not that of its weights, [{}]", fmt::join(sizes, ", "));
  return sizes;
}

Window convolution_window(const NodeContext &op, const Value &input, const Value &weights) {
  const std::int64_t groups = op.integer("group", 1);
  if (weights.rank() != input.rank() || input.rank() < 2 || groups < 1 ||
      weights.shape[0] % groups != 0 || weights.shape[1] * groups != input.shape[1])
    refuse("its weights [{}] in {} groups do not fit its input [{}]",
           fmt::join(weights.shape, ", "), groups, fmt::join(input.shape, ", "));
  return {op, input.shape, window_sizes(op, weights)};
}

Arguments convolution_arguments(const NodeContext &op, const Window &window, const Value &weights) {
  Arguments arguments = window.arguments();
  arguments.insert({{"filt_k", weights.shape[0]},
                    {"filt_c", weights.shape[1]},
                    {"filt_h", window.down.size},
                    {"filt_w", window.across.size},
                    {"groups", op.integer("group", 1)},
                    {"weights", op.builder.planar(weights).storage}});
  return arguments;
}

Arguments pointwise_arguments(const Shape &input, std::int64_t filters, std::int64_t groups) {
  Arguments arguments{{"input_n", input[0]},         {"input_c", input[1]}, {"input_w", input[2]},
                      {"filt_c", input[1] / groups}, {"filt_k", filters},   {"groups", groups}};
  for (const char *name :
       {"input_h", "filt_h", "filt_w", "stride_h", "stride_w", "dilation_h", "dilation_w"})
    arguments[name] = 1;
  for (const char *name : {"padding_h", "padding_w", "padding_bottom", "padding_right"})
    arguments[name] = 0;
  return arguments;
}

} // namespace kernelbind::onnx
