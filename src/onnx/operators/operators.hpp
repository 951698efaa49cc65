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

std::span<const Operator> constant_operators();
std::span<const Operator> convolution_operators();
std::span<const Operator> einsum_operators();
std::span<const Operator> elementwise_operators();
/// Those that are a row of loops/functions.cpp.
std::span<const Operator> function_operators();
std::span<const Operator> indexing_operators();
std::span<const Operator> layout_operators();
std::span<const Operator> linear_operators();
std::span<const Operator> normalization_operators();
std::span<const Operator> padding_operators();
std::span<const Operator> pooling_operators();
std::span<const Operator> quantized_operators();
/// Those of the domain com.microsoft.
std::span<const Operator> microsoft_operators();
std::span<const Operator> reduction_operators();
std::span<const Operator> resize_operators();

/// Where an operator differs before opset 6, it has attributes that are refused.
inline constexpr std::int64_t oldest_opset = 1, newest_opset = 29;

/// Null if there is none.
const Operator *find_operator(const Node &node);

/// All that is unsupported about the node's operator and attributes.
std::vector<std::string> unsupported_parts(const Node &node);

/// A layout for a result of this shape, in the order of the largest of `inputs` that has as many
/// axes. Of equals, the latest to be computed leads.
View layout_like(const std::vector<Value> &inputs, const Shape &shape);

/// A tensor of `type` from the elements of tensors that are broadcast together.
Value elementwise(Builder &builder, Element type, const std::vector<Value> &inputs,
                  const std::function<Expr(const std::vector<Expr> &)> &formula);

/// Joins a formula's values over some axes of `input`, at a point of the others.
Expr reduce_axes(std::string_view function, const Value &input, const Order &axes, Point point,
                 const Formula &formula);
/// The axes from `first` on.
Order axes_from(std::size_t first, std::size_t rank);

/// The matrix product, as NumPy has it.
Value multiply(Builder &builder, const Value &a, const Value &b);

/// A 1 x 1 convolution with no bias, whose result is images x filters x pixels. `input` is images x
/// channels x pixels, and `weights` has each filter's together.
Value convolve_pointwise(Builder &builder, const Value &input, const Value &weights,
                         std::int64_t groups, bool channels_last);

} // namespace kernelbind::onnx
