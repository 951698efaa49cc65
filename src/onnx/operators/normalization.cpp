// Operators that scale a tensor by statistics of its own, or by stored ones.
#include "onnx/loops/composites.hpp"
#include "onnx/operators/operators.hpp"

#include <algorithm>

namespace kernelbind::onnx {
namespace {

/// The variance is summed about the mean, since a mean of squares would lose its digits.
struct Moments {
  Moments(const Value &input, const Order &axes, const Point &point, bool is_centred = true) {
    double count = 1;
    for (const std::size_t axis : axes)
      count *= static_cast<double>(input.shape[axis]);
    const Formula value = std::bind_front(element, input);
    if (is_centred)
      mean = reduce_axes("Add", input, axes, point, value) / count;
    const auto deviation_at = [&](const Point &at) { return mean ? value(at) - mean : value(at); };
    variance = reduce_axes("Add", input, axes, point,
                           [&](const Point &at) { return deviation_at(at) * deviation_at(at); }) /
               count;
    deviation = deviation_at(point);
  }

  Expr inverse_spread(const NodeContext &op) const {
    return 1 / call("Sqrt", {variance + op.real("epsilon", 1e-5F)});
  }

  Expr mean, variance, deviation;
};

/// Like `input`, with the same layout.
Value computed_like(const NodeContext &op, const Value &input, const Formula &formula) {
  return op.builder.compute(input.type(), View::dense(input.shape, input.order()), formula);
}

/// The node's scale and bias, which are its inputs 1 and 2, applied to a value.
Expr with_scale_and_bias(const NodeContext &op, const Expr &value,
                         const std::function<Expr(const Value &)> &element_of) {
  const Expr scaled = value * cast(value->type, element_of(op.any_reals(1)));
  return op.has(2) ? scaled + cast(value->type, element_of(op.any_reals(2))) : scaled;
}

void require_list(const Value &list, std::int64_t length) {
  if (list.shape != Shape{length})
    refuse("it has a list of [{}] where it needs one of {} channels", fmt::join(list.shape, ", "),
           length);
}

template <bool IsCentred>
Value lower_layer_normalization(const NodeContext &op) {
  const Value &input = op.any_reals(0);
  const Order axes = axes_from(checked_axis(op.integer("axis", -1), input.rank()), input.rank());
  if (op.output == 0)
    return computed_like(op, input, [&](const Point &point) {
      const Moments moments(input, axes, point, IsCentred);
      return with_scale_and_bias(op, moments.deviation * moments.inverse_spread(op),
                                 [&](const Value &each) {
                                   return element(each.seen_as(each.broadcast(input.shape)), point);
                                 });
    });
  Shape shape = input.shape;
  std::fill(shape.begin() + axes[0], shape.end(), 1);
  return op.builder.compute(Element::F32, View::planar(shape), [&](const Point &point) {
    const Moments moments(input, axes, point);
    return op.output == 1 ? moments.mean : moments.inverse_spread(op);
  });
}

/// Each channel is a group of its own in an instance normalisation.
Value lower_group_normalization(const NodeContext &op) {
  const Value &whole = op.any_reals(0);
  const std::int64_t channels = whole.rank() < 2 ? 0 : whole.shape[1];
  const std::int64_t groups = op.node.operation == "GroupNormalization"
                                  ? op.required<std::int64_t>("num_groups")
                                  : channels;
  if (groups < 1 || channels == 0 || channels % groups != 0)
    refuse("[{}] cannot be cut into {} groups of channels", fmt::join(whole.shape, ", "), groups);
  Shape shape = whole.shape;
  shape[1] = channels / groups;
  shape.insert(shape.begin() + 1, groups);
  const Value input = op.builder.reshape(whole, shape);
  const Value result = computed_like(op, input, [&](const Point &point) {
    const Moments moments(input, axes_from(2, input.rank()), point);
    return with_scale_and_bias(
        op, moments.deviation * moments.inverse_spread(op), [&](const Value &list) {
          // Before opset 21, there is a scale for each group.
          const bool is_by_group = op.opset < 21;
          require_list(list, is_by_group ? groups : channels);
          return element(list, {is_by_group ? point[1] : point[1] * shape[2] + point[2]});
        });
  });
  return op.builder.reshape(result, whole.shape);
}

Value lower_batch_normalization(const NodeContext &op) {
  const Value &input = op.any_reals(0);
  if (std::ranges::count(op.node.outputs, "") + 1 != std::ssize(op.node.outputs))
    refuse("it has the outputs of training, which is not supported");
  const Element type = computed_type(input.type());
  const std::int64_t channels = input.rank() < 2 ? 1 : input.shape[1];
  std::vector<Value> lists;
  for (const std::size_t index : {1, 2, 3, 4}) {
    const Value &list = op.any_reals(index);
    if (list.count() != 1)
      require_list(list, channels);
    lists.push_back(op.builder.converted(op.builder.reshape(list, {list.count()}), type));
  }
  const Value scale = elementwise(op.builder, type, {lists[0], lists[3]}, [&](const auto &x) {
    return x[0] / call("Sqrt", {x[1] + op.real("epsilon", 1e-5F)});
  });
  const Value shift = elementwise(op.builder, type, {lists[1], lists[2], scale},
                                  [](const auto &x) { return x[0] - x[1] * x[2]; });
  return computed_like(op, input, [&](const Point &point) {
    const Point channel{input.rank() < 2 ? Index() : point[1]};
    return element(input, point) * element(scale, channel) + element(shift, channel);
  });
}

Value lower_mean_variance(const NodeContext &op) {
  const Value &input = op.any_reals(0);
  const Order axes =
      checked_axes(op.attribute<Shape>("axes").value_or(Shape{0, 2, 3}), input.rank());
  return computed_like(op, input, [&](const Point &point) {
    const Moments moments(input, axes, point);
    return moments.deviation / (call("Sqrt", {moments.variance}) + 1e-9);
  });
}

Value lower_lp_normalization(const NodeContext &op) {
  const Value &input = op.any_reals(0);
  const Order axes{checked_axis(op.integer("axis", -1), input.rank())};
  const bool is_squared = op.integer("p", 2) == 2;
  return computed_like(op, input, [&](const Point &point) {
    const Expr sum = reduce_axes("Add", input, axes, point, [&](const Point &at) {
      const Expr x = element(input, at);
      return is_squared ? x * x : call("Abs", {x});
    });
    const Expr norm = is_squared ? call("Sqrt", {sum}) : sum;
    return where(norm, element(input, point) / norm, norm);
  });
}

Value lower_local_response(const NodeContext &op) {
  const Value &input = op.any_reals(0);
  const std::int64_t size = op.required<std::int64_t>("size");
  if (input.rank() < 2 || count_of({size}) == 0)
    refuse("it needs an input with channels, and a size of at least 1");
  const std::int64_t channels = input.shape[1];
  return computed_like(op, input, [&](const Point &point) {
    const Index step = variable(size), channel = point[1] + step - (size - 1) / 2;
    Point neighbour = point;
    neighbour[1] = clamped(channel, channels);
    const Expr x = element(input, neighbour);
    const Expr sum =
        reduce("Add", {step}, where(within(channel, channels), x * x, literal(x->type, 0)));
    const Expr base =
        op.real("bias", 1) + op.real("alpha", 1e-4F) / static_cast<double>(size) * sum;
    return element(input, point) * power(base, literal(x->type, -op.real("beta", 0.75F)));
  });
}

constexpr Operator normalization_table[] = {
    {"BatchNormalization", 5, "epsilon is_test momentum spatial=1 training_mode=0",
     lower_batch_normalization},
    {"LayerNormalization", 3, "axis epsilon stash_type=1", lower_layer_normalization<true>, true},
    {"RMSNormalization", 2, "axis epsilon stash_type=1", lower_layer_normalization<false>},
    {"InstanceNormalization", 3, "epsilon", lower_group_normalization},
    {"GroupNormalization", 3, "epsilon num_groups stash_type=1", lower_group_normalization},
    {"MeanVarianceNormalization", 1, "axes", lower_mean_variance},
    {"LpNormalization", 1, "axis p=1|2", lower_lp_normalization},
    {"LRN", 1, "alpha beta bias size", lower_local_response}};

} // namespace

std::span<const Operator> normalization_operators() { return normalization_table; }

} // namespace kernelbind::onnx
