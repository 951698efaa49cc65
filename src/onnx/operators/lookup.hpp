// Whether a node is supported, as far as can be told without its inputs.
#pragma once

#include "onnx/operators/operators.hpp"

namespace kernelbind::onnx {

/// Where an operator differs before opset 6, it has attributes that are refused.
inline constexpr std::int64_t oldest_opset = 1, newest_opset = 29;

/// Null if there is none.
const Operator *find_operator(const Node &node);

/// All that is unsupported about the node's operator and attributes.
std::vector<std::string> unsupported_parts(const Node &node);

} // namespace kernelbind::onnx
