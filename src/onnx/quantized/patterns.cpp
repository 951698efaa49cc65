#include "onnx/quantized/patterns.hpp"

#include "onnx/passes/graph.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace kernelbind::onnx {
namespace {

/// Each element of their results is one of their first input's, whatever its scale.
constexpr std::string_view selecting_operators[] = {
    "DepthToSpace", "Expand",       "Flatten", "Gather",  "Identity",  "MaxPool",  "Reshape",
    "Slice",        "SpaceToDepth", "Split",   "Squeeze", "Transpose", "Unsqueeze"};

template <class Note>
const Note *note_on_input(const std::map<std::string, Note> &notes, const NodeContext &op,
                          std::size_t index) {
  const auto found = op.has(index) ? notes.find(op.node.inputs[index]) : notes.end();
  return found == notes.end() ? nullptr : &found->second;
}

bool is_same_quantization(const Quantization &a, const Quantization &b) {
  return a.is_per_tensor() && b.is_per_tensor() && a.type() == b.type() &&
         a.one_scale() == b.one_scale() && a.one_zero() == b.one_zero();
}

} // namespace

Value QuantizedPatterns::lower(const Operator &known, const NodeContext &op) {
  const std::string &name = op.node.operation;
  if (name == "DequantizeLinear")
    return note(op, dequantized_input(op));
  if (name == "DynamicQuantizeLinear") {
    if (op.output == 0)
      dynamic_ = quantize_dynamically(op.builder, op.input(0, {Element::F32}));
    return dynamic_output(op, dynamic_);
  }
  std::optional<Value> in_bytes;
  if (name == "QuantizeLinear")
    in_bytes = quantize_from_bytes(op);
  else if (name == "Conv" || name == "Gemm" || name == "MatMul")
    in_bytes = lower_layer(op);
  else if (name == "QLinearAdd")
    in_bytes = lower_quantized_add(op);
  else if (llvm::is_contained(selecting_operators, name))
    in_bytes = move_bytes(known, op);
  if (in_bytes)
    return *in_bytes;

  // A table stays in bytes, since only some of its rows are needed.
  Value result =
      name == "Gather" || name == "Shape" ? known.lower(op) : known.lower(with_real_constants(op));
  if (name == "Relu" || name == "Clip")
    note_clip(with_real_constants(op));
  else if (name == "Add")
    note_sum(op);
  return result;
}

const Quantized *QuantizedPatterns::bytes_of(const NodeContext &op, std::size_t index) const {
  const Quantized *tensor = note_on_input(dequantized_, op, index);
  return tensor && tensor->is_fixed(op.builder) ? tensor : nullptr;
}

/// A constant's floats are computed during generation only once a float operator asks for them.
Value QuantizedPatterns::note(const NodeContext &op, const Quantized &tensor) {
  if (tensor.steps.count() == 0)
    return dequantize(op.builder, tensor);
  dequantized_.insert_or_assign(op.node.outputs[op.output], tensor);
  const View layout = layout_like({tensor.steps}, tensor.steps.shape);
  return op.builder.add(
      loop_call(Builder::loop_for(layout, std::bind_front(real_at, tensor)), {}, {}),
      Builder::fresh(tensor.scale.type(), layout));
}

NodeContext QuantizedPatterns::with_real_constants(const NodeContext &op) {
  std::vector<Value> inputs = op.inputs;
  for (std::size_t index = 0; index < inputs.size(); ++index)
    if (const Quantized *tensor = note_on_input(dequantized_, op, index);
        tensor && tensor->steps.is_constant()) {
      const std::string &name = op.node.inputs[index];
      if (!real_constants_.contains(name))
        real_constants_[name] = dequantize(op.builder, *tensor);
      inputs[index] = real_constants_[name];
    }
  return {op.builder, op.node, op.opset, std::move(inputs), op.output};
}

std::optional<Value> QuantizedPatterns::move_bytes(const Operator &known, const NodeContext &op) {
  const Quantized *source = bytes_of(op, 0);
  if (!source || !source->is_per_tensor())
    return std::nullopt;
  std::vector<Value> inputs = op.inputs;
  inputs[0] = source->steps;
  return note(op, {*source, known.lower({op.builder, op.node, op.opset, inputs, op.output})});
}

std::optional<Value> QuantizedPatterns::quantize_from_bytes(const NodeContext &op) {
  Builder &builder = op.builder;
  const Quantization how = quantization_of(op);
  if (!how.is_per_tensor() || !how.is_fixed(builder))
    return std::nullopt;
  if (const Quantized *source = bytes_of(op, 0); source && is_same_quantization(*source, how))
    return source->steps;
  const Pending *pending = note_on_input(pending_, op, 0);
  if (!pending)
    return std::nullopt;
  builder.origin = pending->origin.then(builder.origin);
  if (const auto *layer = std::get_if<IntegerLayer>(&pending->work))
    return layer->requantized(builder, how, pending->bounds);

  return add_bytes(builder, std::get<Addends>(pending->work), how, pending->bounds);
}

Value QuantizedPatterns::add_bytes(Builder &builder, const Addends &addends,
                                   const Quantization &how, const Bounds &bounds) {
  const auto &[a, b] = addends;
  const auto sum = [&](const Point &point) {
    return call("clip", {real_at(addends[0], point) + real_at(addends[1], point),
                         literal(Element::F32, bounds.least), literal(Element::F32, bounds.most)});
  };
  const Value total = quantize(builder, layout_like({a.steps, b.steps}, a.steps.shape), sum, how);
  sums_.push_back({addends, {how, total}, bounds});
  return total;
}

std::optional<Value> QuantizedPatterns::lower_quantized_add(const NodeContext &op) {
  const Addends addends{per_tensor_input(op, 0), per_tensor_input(op, 3)};
  const Quantization how = per_tensor_at(op, 6, addends[0].type());
  if (addends[0].steps.shape != addends[1].steps.shape || !how.is_fixed(op.builder))
    return std::nullopt;
  return add_bytes(op.builder, addends, how, {});
}

std::optional<Value> QuantizedPatterns::lower_layer(const NodeContext &op) {
  Builder &builder = op.builder;
  const Quantized *input = bytes_of(op, 0), *weights = bytes_of(op, 1);
  const bool is_convolution = op.node.operation == "Conv";
  if (!input || !weights ||
      (op.node.operation == "Gemm" && (input->steps.rank() != 2 || weights->steps.rank() != 2)))
    return std::nullopt;
  std::optional<IntegerLayer> layer = is_convolution
                                          ? IntegerLayer::convolution(op, *input, *weights)
                                          : IntegerLayer::product(op, *input, *weights);
  if (!layer)
    return std::nullopt;
  const bool is_whole = !op.has(2) || op.real("beta", 1) == 0 || take_bias(*layer, op);
  if (layer->may_overflow(builder))
    return std::nullopt;
  if (is_whole)
    pending_.insert_or_assign(op.node.outputs[0], Pending{*layer, builder.origin});
  // The sums take a buffer as large as the result, which a float layer writes directly.
  if (builder.saves_memory)
    return std::nullopt;
  const Value product = layer->real(builder);
  if (is_whole)
    return product;

  Value bias = with_real_constants(op).input(2, {Element::F32});
  if (is_convolution) {
    if (bias.shape != Shape{layer->filters()})
      refuse("its bias must have a value for each of its {} filters", layer->filters());
    bias.shape.resize(product.rank() - 1, 1);
    bias.strides.resize(product.rank() - 1);
  }
  return elementwise(builder, Element::F32, {product, bias.seen_as(bias.broadcast(product.shape))},
                     [&](const std::vector<Expr> &x) { return x[0] + x[1] * op.real("beta", 1); });
}

/// Quantisers write a bias as integers in the units of the sums, which they may round differently.
bool QuantizedPatterns::take_bias(IntegerLayer &layer, const NodeContext &op) const {
  const Quantized *bias = note_on_input(dequantized_, op, 2);
  if (!bias || bias->type() != Element::I32 || bias->steps.shape != Shape{layer.filters()} ||
      !bias->steps.is_constant() || !bias->scale.is_constant() || !bias->zero.is_constant())
    return false;
  const auto list = [&](const Value &value) {
    return numbers_of(op.builder, value.seen_as(value.broadcast(bias->steps.shape)));
  };
  const std::vector<double> steps = list(bias->steps), scales = list(bias->scale),
                            zeros = list(bias->zero);
  for (std::size_t filter = 0; const float unit : layer.units(op.builder)) {
    const bool is_in_units = std::abs(scales[filter] * op.real("beta", 1) / unit - 1) < 0x1p-22;
    if (!is_in_units || zeros[filter++] != 0)
      return false;
  }
  layer.bias.assign(steps.begin(), steps.end());
  return true;
}

void QuantizedPatterns::note_clip(const NodeContext &op) {
  const Pending *input = note_on_input(pending_, op, 0);
  const auto bound = [&](const std::string &name, std::size_t index, float usual) {
    return !op.has(index)                  ? op.real(name, usual)
           : op.input(index).is_constant() ? static_cast<float>(op.reals(index).front())
                                           : NAN;
  };
  const float least = bound("min", 1, op.node.operation == "Relu" ? 0 : -INFINITY);
  const float most = bound("max", 2, INFINITY);
  if (input && least <= most)
    pending_.insert_or_assign(op.node.outputs[0],
                              Pending{input->work,
                                      input->origin.then(op.builder.origin),
                                      {std::clamp(input->bounds.least, least, most),
                                       std::clamp(input->bounds.most, least, most)}});
}

void QuantizedPatterns::note_sum(const NodeContext &op) {
  const Quantized *a = bytes_of(op, 0), *b = bytes_of(op, 1);
  if (a && b && a->is_per_tensor() && b->is_per_tensor() && a->steps.shape == b->steps.shape)
    pending_.insert_or_assign(op.node.outputs[0], Pending{Addends{*a, *b}, op.builder.origin});
}

void QuantizedPatterns::fuse_sums(std::vector<Call> &calls) const {
  if (sums_.empty())
    return;
  CallGraph graph(std::move(calls));
  for (const auto &[addends, total, bounds] : sums_) {
    const std::optional<Step> sum = graph.sole_writer(total.steps.storage);
    // The later of two layers, so that the earlier one's input is not kept waiting.
    const auto [residual, own] = std::ranges::minmax(
        addends, {}, [](const Quantized &each) { return each.steps.storage->writer; });
    const std::optional<Step> layer = graph.sole_writer(own.steps.storage);
    if (!sum || !layer || (*layer)->entry != quantized_layer ||
        (*layer)->integer("add_residual") != 0 || graph.sole_reader(own.steps.storage) != sum ||
        own.steps.storage == residual.steps.storage ||
        own.steps.storage->count != total.steps.count() ||
        own.one_zero() != (*layer)->integer("output_zero") ||
        !own.steps.has_layout_of(total.steps) || !residual.steps.has_layout_of(total.steps))
      continue;
    Call fused = **layer;
    Arguments arguments = range_arguments("total", total, bounds);
    arguments.insert({{"add_residual", 1},
                      {"residual", residual.steps.storage},
                      {"residual_unsigned", is_unsigned(residual.type())},
                      {"residual_zero", residual.one_zero()},
                      {"output_multiplier", own.one_scale() / total.one_scale()},
                      {"residual_multiplier", residual.one_scale() / total.one_scale()}});
    arguments.merge(fused.arguments);
    fused.arguments = std::move(arguments);
    fused.in_place = {"residual"};
    fused.output = total.steps.storage;
    fused.origin = fused.origin.then((*sum)->origin);
    graph.erase(*layer);
    graph.replace(*sum, std::move(fused));
  }
  calls = graph.calls();
}

} // namespace kernelbind::onnx
