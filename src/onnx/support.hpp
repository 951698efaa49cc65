// Whether a node is supported, as far as can be told without its inputs.
#pragma once

#include "onnx/operators/operators.hpp"

namespace kernelbind::onnx {

inline constexpr std::int64_t oldest_opset = 6, newest_opset = 29;

/// Null if there is none.
const Operator *find_operator(const Node &node);

/// All that is unsupported about the node's operator and attributes.
std::vector<std::string> objections_to(const Node &node);

} // namespace kernelbind::onnx
