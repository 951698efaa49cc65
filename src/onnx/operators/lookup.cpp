#include "onnx/operators/operators.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace kernelbind::onnx {
namespace {

std::string attribute_problem(const Operator &known, const std::string &name,
                              const Attribute &value) {
  for (const llvm::StringRef rule : llvm::split(known.attributes, ' ')) {
    const auto [allowed, choices] = rule.split('=');
    if (allowed != name || name.empty())
      continue;
    const auto *integer = std::get_if<std::int64_t>(&value);
    const auto *text = std::get_if<std::string>(&value);
    const std::string given = integer ? std::to_string(*integer) : text ? *text : "";
    if (choices.empty() || llvm::is_contained(llvm::split(choices, '|'), given))
      return {};
    return fmt::format("{} = {} is not supported, only {}", name, integer ? given : quote(given),
                       choices.str());
  }
  return fmt::format("the attribute {} is not supported", quote(name));
}

} // namespace

const Operator *find_operator(const Node &node) {
  if (node.domain == "com.microsoft")
    for (const Operator &known : microsoft_operators())
      if (known.name == node.operation)
        return &known;
  // ONNX Runtime has copies of these two, for opsets before they took 16 bits.
  const bool is_standard =
      node.domain.empty() ||
      (node.domain == "com.microsoft" &&
       (node.operation == "QuantizeLinear" || node.operation == "DequantizeLinear"));
  for (const auto family :
       {constant_operators, convolution_operators, einsum_operators, elementwise_operators,
        function_operators, indexing_operators, layout_operators, linear_operators,
        normalization_operators, padding_operators, pooling_operators, quantized_operators,
        reduction_operators, resize_operators})
    for (const Operator &known : family())
      if (is_standard && known.name == node.operation)
        return &known;
  return nullptr;
}

std::vector<std::string> unsupported_parts(const Node &node) {
  const Operator *known = find_operator(node);
  if (!known)
    return {node.domain.empty() || node.domain == "com.microsoft"
                ? "the operator is not supported"
                : fmt::format("operators of the domain {} are not supported", quote(node.domain))};
  std::vector<std::string> problems;
  for (const auto &[name, value] : node.attributes)
    if (std::string problem = attribute_problem(*known, name, value); !problem.empty())
      problems.push_back(std::move(problem));
  if (node.inputs.size() > known->most_inputs)
    problems.push_back(fmt::format("it has {} inputs, and takes at most {}", node.inputs.size(),
                                   known->most_inputs));
  if (node.outputs.empty() || node.outputs[0].empty())
    problems.emplace_back("it has no output");
  return problems;
}

} // namespace kernelbind::onnx
