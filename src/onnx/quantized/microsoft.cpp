// The operators of the domain com.microsoft that ONNX Runtime's quantiser writes. Each QLinearX is
// ONNX's X between DequantizeLinear and QuantizeLinear, and the three fuse into one kernel.
#include "onnx/operators/operators.hpp"
#include "onnx/operators/window.hpp"
#include "onnx/quantized/layer.hpp"

#include <algorithm>

namespace kernelbind::onnx {
namespace {

/// ONNX Runtime counts what `ceil_mode` adds to the last windows as padding, and ONNX does not.
void pad_last_windows(Node &pool, const NodeContext &op, const Shape &shape) {
  Shape pads, ends;
  for (const Window::Axis &axis : window_axes(op, shape, op.required<Shape>("kernel_shape"))) {
    pads.push_back(axis.before);
    ends.push_back(std::max<std::int64_t>(axis.covered() - axis.before - axis.input, 0));
  }
  pads.insert(pads.end(), ends.begin(), ends.end());
  pool.attributes.insert_or_assign("pads", pads);
  pool.attributes.erase("auto_pad");
  pool.attributes.erase("ceil_mode");
}

/// Dequantises the inputs at `indices`, and quantises with the scale at `output`. A `condition`
/// comes before them as it is.
Value between_conversions(const NodeContext &op, const std::vector<std::size_t> &indices,
                          std::size_t output) {
  Node inner{op.node.name,
             {},
             op.node.operation.substr(std::string_view("QLinear").size()),
             {},
             op.node.outputs,
             op.node.attributes};
  std::vector<Value> reals;
  if (inner.operation == "Where") {
    reals.push_back(op.input(0));
    inner.inputs.push_back(op.node.inputs[0]);
  }
  for (const std::size_t index : indices) {
    reals.push_back(dequantize(op.builder, per_tensor_input(op, index)));
    inner.inputs.push_back(op.node.inputs[index]);
  }

  Order to_front = planar_order(reals[0].rank()), to_back = to_front;
  const bool is_channels_last = op.integer("channels_last", 0) != 0 && to_front.size() > 2;
  if (is_channels_last) {
    std::rotate(to_front.begin() + 1, to_front.end() - 1, to_front.end());
    std::rotate(to_back.begin() + 1, to_back.begin() + 2, to_back.end());
    reals[0] = reals[0].seen_as(reals[0].transposed(to_front));
  }
  if (inner.operation == "AveragePool" && op.integer("ceil_mode", 0) != 0)
    pad_last_windows(inner, op, reals[0].shape);
  if (inner.operation == "Softmax") // Its default is the same in every opset.
    inner.attributes.try_emplace("axis", std::int64_t{-1});
  // The last opset in which ReduceMean's axes are an attribute.
  constexpr std::int64_t usual_opset = 17;
  Value result =
      find_operator(inner)->lower({op.builder, inner, op.integer("opset", usual_opset), reals, 0});
  if (is_channels_last)
    result = result.seen_as(result.transposed(to_back));
  return quantize(op.builder, result, per_tensor_at(op, output, op.input(indices[0]).type()));
}

Value lower_quantized_unary(const NodeContext &op) { return between_conversions(op, {0}, 3); }
Value lower_quantized_binary(const NodeContext &op) { return between_conversions(op, {0, 3}, 6); }

Value lower_quantized_concat(const NodeContext &op) {
  std::vector<std::size_t> indices{2};
  while (indices.back() + 3 < op.inputs.size())
    indices.push_back(indices.back() + 3);
  return between_conversions(op, indices, 0);
}

constexpr Operator microsoft_table[] = {
    {"QGemm", 9, "alpha transA transB", lower_quantized_gemm},
    {"QLinearAdd", 8, "", lower_quantized_binary},
    {"QLinearMul", 8, "", lower_quantized_binary},
    {"QLinearAveragePool", 5,
     "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID ceil_mode channels_last count_include_pad "
     "kernel_shape pads strides",
     lower_quantized_unary},
    {"QLinearGlobalAveragePool", 5, "channels_last", lower_quantized_unary},
    {"QLinearLeakyRelu", 5, "alpha", lower_quantized_unary},
    {"QLinearReduceMean", 5, "axes keepdims", lower_quantized_unary},
    {"QLinearSigmoid", 5, "", lower_quantized_unary},
    {"QLinearSoftmax", 5, "axis opset", lower_quantized_unary},
    {"QLinearConcat", any_inputs, "axis", lower_quantized_concat},
    {"QLinearWhere", 9, "",
     [](const NodeContext &op) { return between_conversions(op, {1, 4}, 7); }}};

} // namespace

std::span<const Operator> microsoft_operators() { return microsoft_table; }

} // namespace kernelbind::onnx
