// Operators that sum, or take the largest, along whole axes.
#include "onnx/operators/operators.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cfloat>

namespace kernelbind::onnx {
namespace {

/// The elements of a tensor along some of its axes, at a point of the others.
struct Fibre {
  const Value &input;
  const Order &axes;
  Point point;

  Expr join(std::string_view function,
            const std::function<Expr(const Expr &)> &of = std::identity()) const {
    return reduce_axes(function, input, axes, point,
                       [&](const Point &at) { return of(element(input, at)); });
  }
  Expr sum_of_squares() const {
    return join("Add", [](const Expr &x) { return x * x; });
  }
  Expr sum_of_exponentials(const Expr &shift) const {
    return join("Add", [&](const Expr &x) { return call("Exp", {x - shift}); });
  }
  std::int64_t length() const {
    std::int64_t count = 1;
    for (const std::size_t axis : axes)
      count *= input.shape[axis];
    return count;
  }
};

Value reduced(const NodeContext &op, Element type, const Order &axes,
              const std::function<Expr(const Fibre &)> &formula) {
  const Value &input = op.input(0);
  Shape kept = input.shape, shape;
  for (const std::size_t axis : axes)
    kept[axis] = 1;
  for (std::size_t axis = 0; axis < input.rank(); ++axis)
    if (op.integer("keepdims", 1) || !llvm::is_contained(axes, axis))
      shape.push_back(kept[axis]);
  return op.builder.reshape(
      op.builder.compute(type, View::dense(kept, input.order()),
                         [&](const Point &point) { return formula({input, axes, point}); }),
      shape);
}

Expr mean_of(const Fibre &x) { return x.join("Add") / static_cast<double>(x.length()); }
Expr largest_in(const Fibre &x) { return x.join("Max"); }

Expr log_sum_exp(const Fibre &x) {
  const Expr largest = x.join("larger");
  const double most = largest->type == Element::F64 ? DBL_MAX : FLT_MAX;
  const Expr shift =
      call("clip", {largest, literal(largest->type, -most), literal(largest->type, most)});
  return shift + call("Log", {x.sum_of_exponentials(shift)});
}

template <auto Formula>
Value lower_reduce(const NodeContext &op) {
  const Value &input = op.input(0);
  Order axes = checked_axes(op.integers("axes", 1).value_or(Shape()), input.rank());
  if (axes.empty() && !op.integer("noop_with_empty_axes", 0))
    axes = planar_order(input.rank());
  return reduced(op, input.type(), axes, Formula);
}

template <auto Formula>
Value lower_global_pool(const NodeContext &op) {
  return reduced(op, op.input(0).type(), axes_from(2, op.input(0).rank()), Formula);
}

/// The first or last place of the extreme, or of a NaN.
Expr place_of_extreme(const Fibre &x, std::string_view extreme, bool takes_last) {
  const Expr best = x.join(extreme);
  return reduce_axes(takes_last ? "Max" : "Min", x.input, x.axes, x.point, [&](const Point &at) {
    const Expr value = element(x.input, at);
    Expr is_best = call("Equal", {value, best});
    if (is_real(value->type))
      is_best = call("Or", {is_best, call("IsNaN", {value})});
    return where(is_best, at[x.axes[0]], Index(takes_last ? 0 : x.length() - 1));
  });
}

template <bool TakesLargest>
Value lower_arg(const NodeContext &op) {
  const std::size_t axis = checked_axis(op.integer("axis", 0), op.input(0).rank());
  if (op.input(0).shape[axis] == 0)
    refuse("its axis has no elements");
  return reduced(op, Element::I64, {axis}, [&](const Fibre &x) {
    return place_of_extreme(x, TakesLargest ? "Max" : "Min", op.integer("select_last_index", 0));
  });
}

/// Before opset 13, the axis and all after it count as one.
Order softmax_axes(const NodeContext &op) {
  const bool flattens = op.opset < 13;
  const std::size_t rank = op.input(0).rank();
  const std::size_t axis = checked_axis(op.integer("axis", flattens ? 1 : -1), rank);
  return flattens ? axes_from(axis, rank) : Order{axis};
}

template <bool IsLogarithm>
Value lower_softmax(const NodeContext &op) {
  const Value &input = op.any_reals(0);
  const Order axes = softmax_axes(op);
  const View layout = View::dense(input.shape, input.order());
  const Value result = op.builder.compute(input.type(), layout, [&](const Point &point) {
    const Fibre row{input, axes, point};
    const Expr largest = row.join("larger"), total = row.sum_of_exponentials(largest);
    const Expr shifted = element(input, point) - largest;
    return IsLogarithm ? shifted - call("Log", {total}) : call("Exp", {shifted}) * (1 / total);
  });
  if (!IsLogarithm && result.storage->writer && input.is_planar() &&
      axes == Order{input.rank() - 1})
    op.builder.calls.back().softmax_length = input.shape.back();
  return result;
}

Value lower_hardmax(const NodeContext &op) {
  const Value &whole = op.any_reals(0);
  const Order chosen = softmax_axes(op), axes{1};
  const SplitShape parts =
      split_shape(whole.shape, planar_order(whole.rank()), chosen[0], chosen.size());
  const Value input = op.builder.reshape(whole, {parts.outer, parts.extent, parts.inner});
  const Value result =
      op.builder.compute(input.type(), View::planar(input.shape), [&](const Point &at) {
        return call("Equal", {at[1], place_of_extreme({input, axes, at}, "Max", false)});
      });
  return op.builder.reshape(result, whole.shape);
}

Value lower_cumulative_sum(const NodeContext &op) {
  const Value &given = op.input(0);
  const Shape axes = op.integers(1);
  if (axes.size() != 1)
    refuse("its axis must be one number");
  const std::size_t axis = checked_axis(axes[0], given.rank());
  if (given.count() == 0)
    return given;
  const std::int64_t length = given.shape[axis];
  const auto in_direction = [&](const Value &value) {
    return op.integer("reverse", 0) ? value.seen_as(value.sliced(axis, length - 1, length, -1))
                                    : value;
  };
  // Each step reads the last sum back, so that must not be a half.
  const Value result =
      Builder::fresh(computed_type(given.type()), View::dense(given.shape, given.order()));
  const Value input = in_direction(given), sums = in_direction(result);
  const Point point = variables_for(given.shape);
  Point before = point, others = point;
  before[axis] = clamped(point[axis] - 1, length);
  others[axis] = 0;
  const Expr has_previous = within(point[axis] - 1, length), zero = literal(given.type(), 0);
  const Expr value = op.integer("exclusive", 0)
                         ? where(has_previous, element(sums, before) + element(input, before), zero)
                         : where(has_previous, element(sums, before), zero) + element(input, point);
  const Loop loop{variables_in({place_at(result, others)}),
                  place_at(sums, point),
                  value,
                  {},
                  true,
                  variables_in({point[axis]})};
  return op.builder.converted(op.builder.add(loop_call(loop, {}, {}), result), given.type());
}

constexpr std::string_view reduce_attributes = "axes keepdims noop_with_empty_axes";

// clang-format off
constexpr Operator reduction_table[] = {
    {"ReduceSum", 2, reduce_attributes, lower_reduce<[](const Fibre &x) { return x.join("Add"); }>},
    {"ReduceProd", 2, reduce_attributes, lower_reduce<[](const Fibre &x) { return x.join("Mul"); }>},
    {"ReduceMin", 2, reduce_attributes, lower_reduce<[](const Fibre &x) { return x.join("Min"); }>},
    {"ReduceMax", 2, reduce_attributes, lower_reduce<largest_in>},
    {"ReduceMean", 2, reduce_attributes, lower_reduce<mean_of>},
    {"ReduceSumSquare", 2, reduce_attributes,
     lower_reduce<[](const Fibre &x) { return x.sum_of_squares(); }>},
    {"ReduceL1", 2, reduce_attributes, lower_reduce<[](const Fibre &x) {
       return x.join("Add", [](const Expr &each) { return call("Abs", {each}); });
     }>},
    {"ReduceL2", 2, reduce_attributes,
     lower_reduce<[](const Fibre &x) { return call("Sqrt", {x.sum_of_squares()}); }>},
    {"ReduceLogSum", 2, reduce_attributes,
     lower_reduce<[](const Fibre &x) { return call("Log", {x.join("Add")}); }>},
    {"ReduceLogSumExp", 2, reduce_attributes, lower_reduce<log_sum_exp>},
    {"GlobalAveragePool", 1, "", lower_global_pool<mean_of>},
    {"GlobalMaxPool", 1, "", lower_global_pool<largest_in>},
    {"ArgMax", 1, "axis keepdims select_last_index", lower_arg<true>},
    {"ArgMin", 1, "axis keepdims select_last_index", lower_arg<false>},
    {"Softmax", 1, "axis", lower_softmax<false>},
    {"LogSoftmax", 1, "axis", lower_softmax<true>},
    {"Hardmax", 1, "axis", lower_hardmax},
    {"CumSum", 2, "exclusive reverse", lower_cumulative_sum}};
// clang-format on

} // namespace

Expr reduce_axes(std::string_view function, const Value &input, const Order &axes, Point point,
                 const Formula &formula) {
  if (input.count() == 0)
    return identity_of(function, computed_type(input.type()));
  Point variables;
  for (const std::size_t axis : input.order())
    if (llvm::is_contained(axes, axis))
      variables.push_back(point[axis] = variable(input.shape[axis]));
  return reduce(function, variables, formula(point));
}

Order axes_from(std::size_t first, std::size_t rank) {
  Order axes = planar_order(rank);
  std::erase_if(axes, [&](std::size_t axis) { return axis < first; });
  return axes;
}

std::span<const Operator> reduction_operators() { return reduction_table; }

} // namespace kernelbind::onnx
