// The supported operators. Each file here has a table of those of one family.
#pragma once

#include "onnx/operators/node_context.hpp"

#include <span>

namespace kernelbind::onnx {

struct Operator {
  std::string_view name;
  std::size_t most_inputs;
  /// With spaces between them. `NAME=A|B` is supported only with those values.
  std::string_view attributes;
  /// Gives the output that is being lowered.
  Value (*lower)(const NodeContext &op);
  bool gives_all_outputs = false; ///< Or else only the first.
};

inline constexpr std::size_t any_inputs = ~std::size_t{0};

std::span<const Operator> arithmetic_operators();
std::span<const Operator> constant_operators();
std::span<const Operator> layout_operators();
std::span<const Operator> linear_operators();
std::span<const Operator> pooling_operators();
std::span<const Operator> quantized_operators();
std::span<const Operator> resize_operators();

/// Where an operator differs before opset 6, it has attributes that are refused.
inline constexpr std::int64_t oldest_opset = 1, newest_opset = 29;

/// Null if there is none.
const Operator *find_operator(const Node &node);

/// All that is unsupported about the node's operator and attributes.
std::vector<std::string> unsupported_parts(const Node &node);

/// Broadcasts, and is folded into a convolution where it can be.
Value combine(Builder &builder, Arithmetic operation, const Value &left, const Value &right);

/// Is fused into the call before it where it can be.
Value activate(Builder &builder, const Value &value, const Activation &activation);

/// Arithmetic on constants of any one type.
Value fold(Builder &builder, Arithmetic operation, const Value &left, const Value &right);
Value fold_unary(const NodeContext &op, double (*function)(double));

/// `scale` and `zero` have one value, or one for each index of `axis`.
struct Quantization {
  Element type;
  std::vector<double> scale, zero;
  std::size_t axis = 0;

  /// Between bytes and floats of the same values.
  static Quantization exact(Element of) { return {of, {1}, {0}}; }
};
Value quantize(Builder &builder, const Value &value, const Quantization &how);
Value dequantize(Builder &builder, const Value &value, const Quantization &how);

} // namespace kernelbind::onnx
