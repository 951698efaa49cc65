// Element-wise operators, and their fusion into the call before them.
#include "onnx/operators/operators.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace kernelbind::onnx {
namespace {

Call *open_convolution(Builder &builder, const Value &value) {
  Call *call = builder.fusable_writer(value);
  return call && call->arguments.contains("bias") ? call : nullptr;
}

/// The value of `operand` for each of the convolution's filters, if it varies with nothing else.
std::optional<std::vector<double>> per_filter(const Call &call, const Value &sum,
                                              const Value &operand) {
  const std::int64_t filters = call.integer("filt_k");
  const std::int64_t pitch =
      call.entry == fused_planar ? sum.count() / call.integer("input_n") / filters : 1;
  std::int64_t step = 0;
  for (std::size_t axis = 0; axis < sum.rank(); ++axis) {
    if (sum.shape[axis] == 1 || operand.strides[axis] == 0)
      continue;
    if (sum.shape[axis] != filters || sum.strides[axis] != pitch)
      return std::nullopt;
    step = operand.strides[axis];
  }
  std::vector<double> values;
  for (std::int64_t filter = 0; filter < filters; ++filter)
    values.push_back(operand.storage->constant->real(operand.offset + filter * step));
  return values;
}

/// Replaces a constant argument, whose elements are in equal runs for each filter.
void change_filters(Builder &builder, Call &call, const std::string &name, std::int64_t run,
                    auto change) {
  const TensorPtr before = call.buffer(name)->constant;
  Tensor after = builder.reserve(Element::F32, {call.integer("filt_k") * run});
  for (std::size_t index = 0, count = after.count(); index < count; ++index)
    after.set_real(index, change(before->real(index), index / run));
  call.arguments[name] = Builder::constant(std::move(after)).storage;
}

bool fold_into_filters(Builder &builder, Call &call, Arithmetic operation, const Value &sum,
                       const Value &operand) {
  using enum Arithmetic;
  const bool scales = operation == Multiply || operation == Divide;
  if (!operand.is_constant() || !call.buffer("bias")->constant ||
      (scales && (call.integer("add_residual") || !call.buffer("weights")->constant)))
    return false;
  auto values = per_filter(call, sum, operand);
  if (!values)
    return false;
  for (double &value : *values)
    value = operation == Divide ? 1 / value : operation == Subtract ? -value : value;
  // An infinite factor in the weights would add infinities of both signs, which gives NaN.
  if (!std::ranges::all_of(*values, [](double value) { return std::abs(value) <= FLT_MAX; }))
    return false;
  const auto change = [&](double value, std::size_t filter) {
    return scales ? value * (*values)[filter] : value + (*values)[filter];
  };
  change_filters(builder, call, "bias", 1, change);
  if (scales)
    change_filters(builder, call, "weights",
                   call.integer("filt_c") * call.integer("filt_h") * call.integer("filt_w"),
                   change);
  return true;
}

bool fold_as_residual(Call &call, const Value &sum, const Value &operand) {
  if (call.integer("add_residual") || !operand.has_layout_of(sum) ||
      operand.storage->writer >= sum.storage->writer)
    return false;
  call.arguments["add_residual"] = 1;
  call.arguments["residual"] = operand.storage;
  call.in_place = "residual";
  return true;
}

bool fuse(Builder &builder, Arithmetic operation, const Value &sum, const Value &operand) {
  Call *call = open_convolution(builder, sum);
  const bool is_fused =
      call && (fold_into_filters(builder, *call, operation, sum, operand) ||
               (operation == Arithmetic::Add && fold_as_residual(*call, sum, operand)));
  if (is_fused)
    builder.fuse_into(*call);
  return is_fused;
}

/// Before opset 7, the second operand's axes may begin at any of the first's.
Value aligned_operand(const NodeContext &op) {
  const Value &right = op.input(1);
  const auto axis = op.attribute<std::int64_t>("axis");
  if (!axis || !op.integer("broadcast", 0))
    return right;
  const std::size_t rank = op.input(0).rank();
  Shape shape = right.shape;
  shape.resize(std::max(shape.size(), rank - checked_axis(*axis, rank)), 1);
  return op.builder.reshape(right, shape);
}

template <Arithmetic Operation>
Value lower_binary(const NodeContext &op) {
  if (op.has_only_constants())
    return fold(op.builder, Operation, op.input(0), aligned_operand(op));
  op.floats(1);
  return combine(op.builder, Operation, op.floats(0), aligned_operand(op));
}

Value lower_sum(const NodeContext &op) {
  Value sum = op.floats(0);
  for (std::size_t index = 1; index < op.inputs.size(); ++index)
    sum = combine(op.builder, Arithmetic::Add, sum, op.floats(index));
  return sum;
}

Value each_element(Builder &builder, const Value &value, Call call) {
  const Value input = builder.dense(value);
  call.arguments["input"] = input.storage;
  call.range = {static_cast<std::size_t>(input.count())};
  call.in_place = "input";
  return builder.add(std::move(call), Builder::fresh(Element::F32, input));
}

template <ActivationKind Kind>
Value lower_activation(const NodeContext &op) {
  const bool is_leaky = Kind == ActivationKind::LeakyRelu;
  return activate(op.builder, op.floats(0),
                  {Kind, op.real("alpha", is_leaky ? 0.01F : 0.2F), op.real("beta", 0.5F)});
}

Value lower_clip(const NodeContext &op) {
  const auto bound = [&](const std::string &name, std::size_t index, float usual) {
    return op.has(index) ? static_cast<float>(op.spread(index, 1)[0]) : op.real(name, usual);
  };
  const float high = bound("max", 2, FLT_MAX), low = std::min(bound("min", 1, -FLT_MAX), high);
  return activate(op.builder, op.floats(0), {ActivationKind::Clip, low, high});
}

Value lower_sqrt(const NodeContext &op) {
  if (op.has_only_constants())
    return fold_unary(op, [](double value) { return std::sqrt(value); });
  return each_element(op.builder, op.floats(0), {"pocl.arith.sqrt.f32", {}});
}

Value lower_negation(const NodeContext &op) {
  if (op.has_only_constants())
    return fold_unary(op, [](double value) { return -value; });
  return combine(op.builder, Arithmetic::Multiply, op.floats(0),
                 {View::planar({}), op.builder.stored(Element::F32, std::vector{-1.0})});
}

Value lower_batch_normalization(const NodeContext &op) {
  const Value &input = op.floats(0);
  if (std::ranges::count(op.node.outputs, "") + 1 != std::ssize(op.node.outputs))
    refuse("it has the outputs of training, which is not supported");
  Shape shape(std::max<std::size_t>(input.rank(), 2) - 1, 1);
  const std::int64_t channels = shape[0] = input.rank() < 2 ? 1 : input.shape[1];
  std::vector<double> scale = op.spread(1, channels), shift = op.spread(2, channels);
  const std::vector<double> mean = op.spread(3, channels), variance = op.spread(4, channels);
  for (std::int64_t channel = 0; channel < channels; ++channel) {
    scale[channel] /= std::sqrt(variance[channel] + op.real("epsilon", 1e-5F));
    shift[channel] -= mean[channel] * scale[channel];
  }
  const auto for_channels = [&](const std::vector<double> &values) {
    return Value{View::planar(shape), op.builder.stored(Element::F32, values)};
  };
  const Value scaled = combine(op.builder, Arithmetic::Multiply, input, for_channels(scale));
  return combine(op.builder, Arithmetic::Add, scaled, for_channels(shift));
}

constexpr Operator arithmetic_table[] = {
    {"Add", 2, "axis broadcast", lower_binary<Arithmetic::Add>},
    {"Sub", 2, "axis broadcast", lower_binary<Arithmetic::Subtract>},
    {"Mul", 2, "axis broadcast", lower_binary<Arithmetic::Multiply>},
    {"Div", 2, "axis broadcast", lower_binary<Arithmetic::Divide>},
    {"Sum", any_inputs, "", lower_sum},
    {"Sqrt", 1, "", lower_sqrt},
    {"Neg", 1, "", lower_negation},
    {"Relu", 1, "", lower_activation<ActivationKind::Relu>},
    {"LeakyRelu", 1, "alpha", lower_activation<ActivationKind::LeakyRelu>},
    {"Sigmoid", 1, "", lower_activation<ActivationKind::Sigmoid>},
    {"HardSigmoid", 1, "alpha beta", lower_activation<ActivationKind::HardSigmoid>},
    {"HardSwish", 1, "", lower_activation<ActivationKind::HardSwish>},
    {"Clip", 3, "min max", lower_clip},
    {"BatchNormalization", 5, "epsilon is_test momentum spatial=1 training_mode=0",
     lower_batch_normalization}};

} // namespace

Value activate(Builder &builder, const Value &value, const Activation &activation) {
  if (Call *writer = builder.fusable_writer(value)) {
    activation.put_in(writer->arguments);
    builder.fuse_into(*writer);
    return value;
  }
  Call call{"kernelbind.dnn.activate.f32", {}};
  activation.put_in(call.arguments);
  return each_element(builder, value, std::move(call));
}

Value combine(Builder &builder, Arithmetic operation, const Value &left, const Value &right) {
  if (left.is_constant() && right.is_constant())
    return fold(builder, operation, left, right);
  const Shape shape = broadcast_shapes(left.shape, right.shape);
  const Value first = left.seen_as(left.broadcast(shape));
  const Value second = right.seen_as(right.broadcast(shape));
  if (fuse(builder, operation, first, second))
    return first;
  if ((operation == Arithmetic::Add || operation == Arithmetic::Multiply) &&
      fuse(builder, operation, second, first))
    return second;
  const bool left_leads = left.count() > right.count() ||
                          (left.count() == right.count() && left.storage->writer.has_value());
  const Value result =
      Builder::fresh(Element::F32, View::dense(shape, (left_leads ? first : second).order()));
  return builder.add(combine_call(operation, first, second, result), result);
}

std::span<const Operator> arithmetic_operators() { return arithmetic_table; }

} // namespace kernelbind::onnx
