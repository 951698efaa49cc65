#include "onnx/quantized/layer.hpp"

#include "onnx/operators/operators.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace kernelbind::onnx {
namespace {

/// With the scale, if there is one, and the zero point as lists along an axis.
std::optional<Quantized> per_filter(Quantized weights, std::size_t axis) {
  for (Value *list : {&weights.scale, &weights.zero}) {
    if (!list->storage)
      continue;
    const std::optional<Value> along = along_axis(*list, weights.steps.shape, axis);
    if (!along)
      return std::nullopt;
    *list = *along;
  }
  return weights;
}

bool is_all_zero(Builder &builder, const Value &list) {
  return list.is_constant() &&
         std::ranges::all_of(numbers_of(builder, list), [](double each) { return each == 0; });
}

/// A multiplier as scale / 2^shift. PoCL's entries round halves up, which no result in range meets
/// if it has more than 9 significant bits.
std::optional<std::pair<std::int64_t, std::int64_t>> fixed_point(float multiplier) {
  if (std::isnan(multiplier) || multiplier <= 0x1p-30F || multiplier >= 0x1p20F)
    return std::nullopt;
  int exponent = 0;
  const auto scale = static_cast<std::uint32_t>(std::frexp(multiplier, &exponent) * 0x1p24F);
  if (scale >> std::countr_zero(scale) < 512)
    return std::nullopt;
  return {{scale, 24 - exponent}};
}

} // namespace

Arguments range_arguments(const std::string &name, const Quantization &how, const Bounds &bounds) {
  return {{name + "_zero", how.one_zero()},
          {name + "_min", how.step_of(bounds.least)},
          {name + "_max", how.step_of(bounds.most)}};
}

IntegerLayer::IntegerLayer(Quantized input, Quantized weights, Arguments arguments)
    : input_(std::move(input)), weights_(std::move(weights)), arguments_(std::move(arguments)) {
  constexpr std::int64_t most_filters = 1 << 24;
  if (filters() > most_filters)
    refuse("it has {} channels, and the limit is {}", filters(), most_filters);
  bias.resize(filters());
}

std::optional<IntegerLayer> IntegerLayer::convolution(const NodeContext &op, const Quantized &input,
                                                      const Quantized &weights) {
  const Window window = convolution_window(op, input.steps, weights.steps);
  const std::optional<Quantized> filters = per_filter(weights, 0);
  if (!input.is_per_tensor() || !filters)
    return std::nullopt;
  IntegerLayer layer({input, window.as_image(op.builder, input.steps)}, *filters,
                     convolution_arguments(op, window, weights.steps));
  layer.window_ = window;
  return layer;
}

// Each row is a pixel, each column a filter, and each product of a batch a group.
std::optional<IntegerLayer> IntegerLayer::product(const NodeContext &op, const Quantized &a,
                                                  const Quantized &b) {
  Builder &builder = op.builder;
  const Quantized left = op.integer("transA", 0) ? a.transposed() : a;
  const Quantized right = op.integer("transB", 0) ? b.transposed() : b;
  const Product product(builder, left.steps, right.steps);
  const bool has_columns = right.steps.rank() > 1;
  std::optional<Quantized> columns = per_filter(right, right.steps.rank() - 1);
  if (!left.is_per_tensor() || !columns || (!has_columns && !right.is_per_tensor()))
    return std::nullopt;
  const std::int64_t groups = count_of(product.batch), rows = product.rows, depth = product.depth;
  const std::int64_t filters = count_of({groups, product.columns});
  for (Value *list : {&columns->scale, &columns->zero})
    if (list->storage)
      *list = builder.reshape(
          list->seen_as({{groups, product.columns}, {0, list->strides[0]}, list->offset}),
          {filters});

  const auto grouped = [&](const Value &operand, const Order &axes) {
    const Value all =
        builder.reshape(product.whole_batch(operand),
                        {groups, operand.shape[operand.rank() - 2], operand.shape.back()});
    return builder.planar(all.seen_as(all.transposed(axes)));
  };
  const Value image = grouped(product.left, {1, 0, 2})
                          .seen_as(View::dense({1, groups * depth, 1, rows}, channels_last_order));
  columns->steps = grouped(product.right, {0, 2, 1});
  Arguments arguments = pointwise_arguments({1, groups * depth, rows}, filters, groups);
  arguments["weights"] = columns->steps.storage;
  IntegerLayer layer({left, image}, *columns, std::move(arguments));
  const auto as_result = [&](std::int64_t row_stride) {
    return View{{groups, rows, product.columns}, {product.columns, row_stride, 1}}
        .reshaped(product.result)
        .value();
  };
  layer.product_ = product;
  layer.alpha_ = op.real("alpha", 1);
  layer.result_ = as_result(filters);
  layer.filter_of_ = as_result(0);
  return layer;
}

std::vector<float> IntegerLayer::units(Builder &builder) const {
  std::vector<float> units;
  for (const double scale : numbers_of(builder, weights_.scale))
    units.push_back(alpha_ * input_.one_scale() * static_cast<float>(scale));
  return units;
}

bool IntegerLayer::may_overflow(Builder &builder) const {
  constexpr std::int64_t widest = 255, most = std::numeric_limits<std::int32_t>::max();
  const std::int64_t terms = weights_.steps.count() / filters();
  const TensorPtr &weights = std::get<StoragePtr>(arguments_.at("weights"))->constant;
  const std::vector<double> zeros = numbers_of(builder, weights_.zero);
  for (std::int64_t filter = 0; filter < filters(); ++filter) {
    const std::int64_t room = (most - std::abs(bias[filter])) / widest;
    std::int64_t total = terms * widest;
    if (total > room && weights) {
      total = 0;
      for (std::int64_t term = 0; term < terms; ++term)
        total += std::abs(weights->integer(filter * terms + term) - to_integer(zeros[filter]));
    }
    if (total > room)
      return true;
  }
  return false;
}

Value IntegerLayer::add(Builder &builder, Call call, Element type, const Order &order) const {
  if (!window_)
    return builder.add(std::move(call), Builder::fresh(type, result_));
  const Value image = Builder::fresh(type, View::dense(window_->output_image(filters()), order));
  return window_->as_result(builder, builder.add(std::move(call), image));
}

Value IntegerLayer::call_pitched(Builder &builder, std::string_view entry, Element type,
                                 Arguments arguments) const {
  const bool has_zeros = !is_all_zero(builder, weights_.zero);
  arguments.insert(arguments_.begin(), arguments_.end());
  arguments.insert({{"input", builder.in_order(input_.steps, channels_last_order).storage},
                    {"input_zero", builder.planar(input_.zero).storage},
                    {"weights_zero", has_zeros ? builder.planar(weights_.zero).storage : nullptr},
                    {"bias", builder.stored(Element::I32, bias)},
                    {"input_offset", 0},
                    {"input_pitch", input_.steps.shape[1]},
                    {"output_offset", 0},
                    {"output_pitch", filters()},
                    {"input_unsigned", is_unsigned(input_.type())},
                    {"weights_unsigned", is_unsigned(weights_.type())},
                    {"has_weights_zero", std::int64_t{has_zeros}}});
  return add(builder, {std::string(entry), std::move(arguments)}, type, channels_last_order);
}

Value IntegerLayer::sums(Builder &builder) const {
  return call_pitched(builder, integer_sums, Element::I32, {});
}

Value IntegerLayer::real(Builder &builder) const {
  const Value totals = sums(builder);
  Shape list_shape(totals.rank(), 1);
  if (window_)
    list_shape[1] = filters();
  const Value unit{window_ ? View::planar(list_shape) : filter_of_,
                   builder.stored(Element::F32, units(builder))};
  return dequantize(builder, {{unit, Builder::constant(Tensor::zeros(Element::I32, {}))}, totals});
}

Value IntegerLayer::requantized(Builder &builder, const Quantization &how,
                                const Bounds &bounds) const {
  std::vector<float> multipliers = units(builder);
  for (float &multiplier : multipliers)
    multiplier /= how.one_scale();
  Arguments arguments = range_arguments("output", how, bounds);
  if (!builder.wants_channels_last()) {
    if (std::optional<Call> call = pocls_call(builder, multipliers, how, bounds))
      return add(builder, std::move(*call), how.type(), planar_order(4));
    const bool is_unbounded = arguments == range_arguments("output", how, {});
    if (is_unbounded && window_)
      return add(builder, planar_call(builder, multipliers, how), how.type(), planar_order(4));
    if (is_unbounded && builder.saves_memory && bias == Shape(bias.size()))
      return lean_product(builder, std::move(multipliers), how);
  }
  arguments.insert({{"multiplier", builder.stored(Element::F32, multipliers)},
                    {"residual", StoragePtr()},
                    {"output_multiplier", 0.0F},
                    {"residual_multiplier", 0.0F}});
  for (const char *name : {"add_residual", "residual_unsigned", "residual_zero", "total_zero",
                           "total_min", "total_max"})
    arguments[name] = 0;
  return call_pitched(builder, quantized_layer, how.type(), std::move(arguments));
}

Call IntegerLayer::planar_call(Builder &builder, const std::vector<float> &multipliers,
                               const Quantization &how) const {
  Call call{"kernelbind.dnn.conv2d.nchw.i8", arguments_};
  call.arguments.insert(
      {{"input", builder.planar(input_.steps).storage},
       {"bias", builder.stored(Element::I32, bias)},
       {"weights_zero", builder.stored(Element::I32, numbers_of(builder, weights_.zero))},
       {"multiplier", builder.stored(Element::F32, multipliers)},
       {"input_zero", input_.one_zero()},
       {"output_zero", how.one_zero()},
       {"input_unsigned", is_unsigned(input_.type())},
       {"weights_unsigned", is_unsigned(weights_.type())},
       {"output_unsigned", is_unsigned(how.type())}});
  return call;
}

Value IntegerLayer::lean_product(Builder &builder, std::vector<float> multipliers,
                                 const Quantization &how) const {
  const Product &product = product_.value();
  // Each product of a batch has the same lists.
  std::vector<double> zeros = numbers_of(builder, weights_.zero);
  zeros.resize(product.columns);
  multipliers.resize(product.columns);
  Call call{"kernelbind.dnn.matmul.i8",
            {{"batch", count_of(product.batch)},
             {"M", product.rows},
             {"N", product.columns},
             {"K", product.depth},
             {"B_zero", builder.stored(Element::I32, zeros)},
             {"multiplier", builder.stored(Element::F32, multipliers)},
             {"A_zero", input_.one_zero()},
             {"C_zero", how.one_zero()},
             {"A_unsigned", is_unsigned(input_.type())},
             {"B_unsigned", is_unsigned(weights_.type())},
             {"C_unsigned", is_unsigned(how.type())}}};
  const auto pass = [&](const std::string &name, const Value &operand, std::int64_t step) {
    const bool is_shared = operand.count() == step;
    call.arguments[name] =
        builder.planar(is_shared ? operand : product.whole_batch(operand)).storage;
    call.arguments[name + "_step"] = is_shared ? 0 : step;
  };
  pass("A", product.left, product.rows * product.depth);
  pass("B", product.right, product.depth * product.columns);
  return builder.add(std::move(call), Builder::fresh(how.type(), View::planar(product.result)));
}

std::optional<Call> IntegerLayer::pocls_call(Builder &builder,
                                             const std::vector<float> &multipliers,
                                             const Quantization &how, const Bounds &bounds) const {
  // They end in a ReLU, which saturation also is if the zero point is the least value.
  const bool is_relu =
      how.step_of(bounds.least) == how.one_zero() && how.step_of(bounds.most) == 127;
  const bool has_their_shape =
      window_ ? window_->is_plain() && window_->images == 1
              : input_.steps.shape[3] == 1 &&
                    std::ranges::min(multipliers) == std::ranges::max(multipliers);
  if (!is_relu || !has_their_shape || std::get<std::int64_t>(arguments_.at("groups")) != 1 ||
      is_unsigned(input_.type()) || is_unsigned(weights_.type()) || is_unsigned(how.type()) ||
      !weights_.steps.is_constant() || !is_all_zero(builder, weights_.zero))
    return std::nullopt;
  Shape scales, shifts;
  for (const float multiplier : multipliers) {
    const auto fixed = fixed_point(multiplier);
    if (!fixed)
      return std::nullopt;
    scales.push_back(fixed->first);
    shifts.push_back(fixed->second);
  }

  // They know no zero point for the input, so the bias takes it off.
  const auto &weights = std::get<StoragePtr>(arguments_.at("weights"));
  const std::int64_t terms = weights_.steps.count() / filters(), zero = how.one_zero();
  Shape starts = bias;
  for (std::int64_t index = 0, count = terms * filters(); index < count; ++index)
    starts[index / terms] -= input_.one_zero() * weights->constant->integer(index);

  Call call{"pocl.dnn.dense.relu.i8",
            {{"input", builder.planar(input_.steps).storage},
             {"scale", scales.front()},
             {"shift", shifts.front()},
             {"zero_point", std::max<std::int64_t>(zero, 0)},
             {"output_minus", std::max<std::int64_t>(-zero, 0)},
             {"input_size", terms}},
            {bias.size()}};
  if (window_) {
    call = {"pocl.dnn.conv2d.nchw.relu.i8", window_->plain_arguments(),
            window_->plain_range(filters())};
    call.arguments.insert({{"input", builder.planar(window_->covered_part(input_.steps)).storage},
                           {"scale", builder.stored(Element::I32, scales)},
                           {"shift", builder.stored(Element::I32, shifts)},
                           {"zero_point", builder.stored(Element::I8, Shape(bias.size(), zero))},
                           {"input_depth", window_->channels}});
  }
  call.arguments.insert({{"weights", weights}, {"bias", builder.stored(Element::I32, starts)}});
  return call;
}

} // namespace kernelbind::onnx
