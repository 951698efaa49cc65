// Resize and Upsample. Where each output samples the input is worked out here, once.
#include "onnx/operators/operators.hpp"

#include <algorithm>
#include <cmath>

namespace kernelbind::onnx {
namespace {

constexpr std::int64_t longest_axis = 1 << 24;

struct Stretch {
  std::int64_t input, output;
  std::optional<float> scale = {}; ///< None if the output's size was given.

  /// With a scale this divides in float, as exporters do, so that 1.5 / 0.6f is exactly 2.5.
  double unscaled(double place) const {
    return scale ? static_cast<float>(place) / *scale : place * input / output;
  }
  double exact_output() const { return scale ? *scale * static_cast<float>(input) : output; }
};

double position_of(double index, const Stretch &axis, const std::string &mode) {
  const double centred = axis.unscaled(index + 0.5) - 0.5;
  if (mode == "asymmetric")
    return axis.unscaled(index);
  if (mode == "align_corners")
    return axis.output > 1 ? index * (axis.input - 1) / (axis.output - 1) : 0;
  if (mode == "pytorch_half_pixel")
    return axis.output > 1 ? centred : 0;
  if (mode == "tf_half_pixel_for_nn")
    return centred + 0.5;
  // Measured from the middle, so that no rounding moves the middle off its element.
  if (mode == "half_pixel_symmetric")
    return axis.unscaled(index - (axis.output - 1) / 2.0) + (axis.input - 1) / 2.0;
  return centred;
}

double nearest_to(double position, const std::string &mode) {
  return mode == "floor"               ? std::floor(position)
         : mode == "ceil"              ? std::ceil(position)
         : mode == "round_prefer_ceil" ? std::floor(position + 0.5)
                                       : std::ceil(position - 0.5);
}

/// Before opset 11 there was no choice of modes.
bool is_early(const NodeContext &op) { return op.opset < 11 || op.node.operation == "Upsample"; }

std::vector<double> positions_of(const NodeContext &op, const Stretch &axis) {
  const bool early = is_early(op), is_nearest = op.text("mode", "nearest") == "nearest";
  const std::string mode =
      early ? "asymmetric" : op.text("coordinate_transformation_mode", "half_pixel");
  const std::string rounding = !early ? op.text("nearest_mode", "round_prefer_floor")
                               : axis.output < axis.input ? "ceil"
                                                          : "floor";
  std::vector<double> positions;
  for (std::int64_t index = 0; index < axis.output; ++index) {
    const double position = position_of(static_cast<double>(index), axis, mode);
    positions.push_back(std::clamp<double>(is_nearest ? nearest_to(position, rounding) : position,
                                           0, axis.input - 1));
  }
  return positions;
}

std::vector<double> scales_of(const NodeContext &op) {
  if (const auto height = op.attribute<float>("height_scale"))
    return {1, 1, *height, op.required<float>("width_scale")};
  if (const auto scales = op.attribute<std::vector<float>>("scales"))
    return {scales->begin(), scales->end()};
  const std::size_t index = is_early(op) ? 1 : 2;
  return op.has(index) ? op.reals(index) : std::vector<double>();
}

std::vector<Stretch> stretches_of(const NodeContext &op, const Shape &shape) {
  const auto given = op.attribute<Shape>("axes");
  const Order axes = given ? checked_axes(*given, shape.size()) : planar_order(shape.size());
  const std::vector<double> scales = scales_of(op);
  const Shape sizes = op.has(3) ? op.integers(3) : Shape();
  if (scales.size() + sizes.size() != axes.size() || scales.empty() == sizes.empty())
    refuse("it needs either a scale or a size for each of {} axes", axes.size());
  std::vector<Stretch> stretches;
  for (const std::int64_t size : shape)
    stretches.push_back({size, size});
  for (std::size_t index = 0; index < axes.size(); ++index) {
    Stretch &axis = stretches[axes[index]];
    if (sizes.empty())
      axis.scale = static_cast<float>(scales[index]);
    const double output = sizes.empty() ? axis.exact_output() : static_cast<double>(sizes[index]);
    if (std::isnan(output) || output < 1 || output > longest_axis || axis.input > longest_axis)
      refuse("it takes axis {} from {} to {}, and sizes must be from 1 to {}", axes[index],
             axis.input, output, longest_axis);
    axis.output = static_cast<std::int64_t>(output);
  }
  return stretches;
}

bool leaves_in_place(const std::vector<double> &positions, std::int64_t size) {
  for (std::size_t index = 0; index < positions.size(); ++index)
    if (positions[index] != static_cast<double>(index))
      return false;
  return std::ssize(positions) == size;
}

Value lower_resize(const NodeContext &op) {
  const Value &input = op.input(0, {Element::F32, Element::I8, Element::U8});
  const auto unchanged = Quantization::exact(input.type());
  const bool has_bytes = input.type() != Element::F32;
  if (has_bytes && op.text("mode", "nearest") != "nearest")
    refuse("8-bit tensors are supported only with the mode nearest");
  const std::vector<Stretch> stretches = stretches_of(op, input.shape);
  Value value = op.builder.dense(has_bytes ? dequantize(op.builder, input, unchanged) : input);
  const Order order = value.order();

  // A call takes two axes that are neighbours in memory.
  for (std::size_t index = 0; index < order.size(); ++index) {
    const std::size_t down = order[index];
    const std::vector<double> rows = positions_of(op, stretches[down]);
    if (leaves_in_place(rows, value.shape[down]))
      continue;
    const bool has_next = index + 1 < order.size();
    const Stretch across = has_next ? stretches[order[index + 1]] : Stretch{1, 1};
    const SplitShape parts = split_shape(value.shape, order, index, 2);
    Call call{"kernelbind.dnn.resize.f32",
              {{"input", value.storage},
               {"rows", op.builder.stored(Element::F32, rows)},
               {"columns", op.builder.stored(Element::F32, positions_of(op, across))},
               {"outer", parts.outer},
               {"input_h", value.shape[down]},
               {"input_w", across.input},
               {"output_h", std::ssize(rows)},
               {"output_w", across.output},
               {"inner", parts.inner}}};
    Shape shape = value.shape;
    shape[down] = std::ssize(rows);
    if (has_next)
      shape[order[++index]] = across.output;
    value =
        op.builder.add(std::move(call), Builder::fresh(Element::F32, View::dense(shape, order)));
  }
  return has_bytes ? quantize(op.builder, value, unchanged) : value;
}

constexpr Operator resize_table[] = {
    {"Resize", 4,
     "antialias=0 axes cubic_coeff_a exclude_outside extrapolation_value mode=nearest|linear "
     "keep_aspect_ratio_policy=stretch "
     "nearest_mode=round_prefer_floor|round_prefer_ceil|floor|ceil "
     "coordinate_transformation_mode=half_pixel|half_pixel_symmetric|pytorch_half_pixel|"
     "align_corners|asymmetric|tf_half_pixel_for_nn",
     lower_resize},
    {"Upsample", 2, "mode=nearest|linear|bilinear scales height_scale width_scale", lower_resize}};

} // namespace

std::span<const Operator> resize_operators() { return resize_table; }

} // namespace kernelbind::onnx
