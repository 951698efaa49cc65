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

double filter_weight(const NodeContext &op, bool is_cubic, double distance) {
  const double a = op.real("cubic_coeff_a", -0.75F), d = std::abs(distance);
  return !is_cubic ? std::max(1 - d, 0.0)
         : d <= 1  ? ((a + 2) * d - (a + 3)) * d * d + 1
         : d < 2   ? ((a * d - 5 * a) * d + 8 * a) * d - 4 * a
                   : 0;
}

/// Each output of an axis is a weighted sum of `count` inputs in a row, from its start on. The edge
/// repeats for those outside.
struct Taps {
  Taps(const NodeContext &op, const Stretch &axis) {
    const bool early = is_early(op), is_cubic = op.text("mode", "nearest") == "cubic";
    const bool is_nearest = op.text("mode", "nearest") == "nearest";
    const std::string mode =
        early ? "asymmetric" : op.text("coordinate_transformation_mode", "half_pixel");
    const std::string rounding = !early ? op.text("nearest_mode", "round_prefer_floor")
                                 : axis.output < axis.input ? "ceil"
                                                            : "floor";
    // Antialiasing widens the filter by as much as the axis shrinks.
    const double width = op.integer("antialias", 0) ? std::max(axis.unscaled(1), 1.0) : 1;
    const auto reach = static_cast<std::int64_t>(std::ceil((is_cubic ? 2 : 1) * width));
    count = is_nearest ? 1 : 2 * reach;
    weights.resize(is_nearest ? 0 : count_of({count, axis.output}));
    for (std::int64_t index = 0; index < axis.output; ++index) {
      const double position = position_of(static_cast<double>(index), axis, mode);
      if (is_nearest) {
        starts.push_back(std::clamp<std::int64_t>(to_integer(nearest_to(position, rounding)), 0,
                                                  axis.input - 1));
        continue;
      }
      starts.push_back(to_integer(std::floor(position)) + 1 - reach);
      double total = 0;
      for (std::int64_t tap = 0; tap < count; ++tap)
        if (const std::int64_t place = starts.back() + tap;
            (place >= 0 && place < axis.input) || !op.integer("exclude_outside", 0))
          total += weights[tap * axis.output + index] =
              filter_weight(op, is_cubic, (static_cast<double>(place) - position) / width);
      for (std::int64_t tap = 0; tap < count; ++tap)
        weights[tap * axis.output + index] /= total;
    }
  }

  /// How often each input is repeated, if that is all that happens, or else 0.
  std::int64_t repeats(std::int64_t input) const {
    const std::int64_t outputs = std::ssize(starts),
                       each = outputs % input == 0 ? outputs / input : 0;
    for (std::int64_t index = 0; each != 0 && index < outputs; ++index)
      for (std::int64_t tap = 0; tap < count; ++tap) {
        const bool is_own = starts[index] + tap == index / each;
        if ((count == 1 ? 1 : weights[tap * outputs + index]) != is_own)
          return 0;
      }
    return each;
  }

  /// All that two taps need, in a third of the memory and with fewer digits.
  std::vector<double> positions() const {
    std::vector<double> all;
    for (const std::int64_t start : starts)
      all.push_back(static_cast<double>(start) + weights[starts.size() + all.size()]);
    return all;
  }

  std::int64_t count = 1;
  Shape starts;
  std::vector<double> weights; ///< For each tap in turn, those of all outputs.
};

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

Value resize_axis(const NodeContext &op, const Value &input, std::size_t axis,
                  const Stretch &stretch) {
  const Taps taps(op, stretch);
  const std::int64_t repeats = taps.repeats(stretch.input);
  if (repeats == 1)
    return input;
  Shape shape = input.shape;
  shape[axis] = stretch.output;
  return op.builder.compute(input.type(), layout_like({op.input(0)}, shape), [&](Point point) {
    const Index own = point[axis];
    const auto input_at = [&](const Expr &place) {
      point[axis] = clamped(place, stretch.input);
      return element(input, point);
    };
    if (repeats != 0)
      return input_at(own / repeats);
    if (taps.count == 2 && op.builder.saves_memory && input.type() != Element::F64) {
      const Expr position = load(op.builder.stored(Element::F32, taps.positions()), own);
      const Expr whole = call("Floor", {position}), share = position - whole;
      const Expr first = cast(Element::I32, whole);
      return input_at(first) * (1 - share) + input_at(first + 1) * share;
    }
    const Expr start = load(op.builder.stored(Element::I32, taps.starts), own);
    if (taps.count == 1)
      return input_at(start);
    const StoragePtr weights = op.builder.stored(computed_type(input.type()), taps.weights);
    const auto term = [&](const Index &tap) {
      return input_at(start + tap) * load(weights, tap * stretch.output + own);
    };
    if (constexpr std::int64_t most_unrolled = 4; taps.count > most_unrolled) {
      const Index tap = variable(taps.count);
      return reduce("Add", {tap}, term(tap));
    }
    Expr sum = term(0);
    for (std::int64_t tap = 1; tap < taps.count; ++tap)
      sum = sum + term(tap);
    return sum;
  });
}

/// The last axis goes first, so that the passes with the most outputs read whole rows.
Value lower_resize(const NodeContext &op) {
  Value value = op.input(0, {op.input(0).type()});
  if (!is_real(value.type()) && op.text("mode", "nearest") != "nearest")
    refuse("integers are supported only with the mode nearest");
  const std::vector<Stretch> stretches = stretches_of(op, value.shape);
  for (std::size_t axis = value.rank(); axis-- > 0;)
    value = resize_axis(op, value, axis, stretches[axis]);
  return value;
}

constexpr Operator resize_table[] = {
    {"Resize", 4,
     "antialias axes cubic_coeff_a exclude_outside extrapolation_value mode=nearest|linear|cubic "
     "keep_aspect_ratio_policy=stretch "
     "nearest_mode=round_prefer_floor|round_prefer_ceil|floor|ceil "
     "coordinate_transformation_mode=half_pixel|half_pixel_symmetric|pytorch_half_pixel|"
     "align_corners|asymmetric|tf_half_pixel_for_nn",
     lower_resize},
    {"Upsample", 2, "mode=nearest|linear|bilinear scales height_scale width_scale", lower_resize}};

} // namespace

std::span<const Operator> resize_operators() { return resize_table; }

} // namespace kernelbind::onnx
