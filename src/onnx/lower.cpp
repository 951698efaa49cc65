#include "onnx/lower.hpp"

#include "onnx/operators/operators.hpp"
#include "onnx/quantized/patterns.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace kernelbind::onnx {
namespace {

std::uint64_t constant_bytes(const Model &model) {
  std::uint64_t bytes = 0;
  for (const auto &[name, tensor] : model.initializers)
    bytes += tensor->bytes.size();
  return bytes;
}

std::string label_of(const Node &node) {
  const std::string operation = quote(node.operation);
  return fmt::format(
      "{} {}", operation.substr(1, operation.size() - 2),
      quote(node.name.empty() && !node.outputs.empty() ? node.outputs[0] : node.name));
}

class GraphLowering {
public:
  GraphLowering(const Model &model, const std::vector<Port> &inputs, const Target &target)
      : model_(model), target_(target), builder_(target.channels_last, constant_bytes(model)),
        ports_(inputs) {
    builder_.saves_memory = target.saves_memory;
    for (const auto &[name, tensor] : model.initializers)
      define(name, Builder::constant(tensor));
    for (std::size_t index = 0; const Port &input : inputs) {
      const View view = View::planar(input.shape);
      const Storage storage{input.type, view.count(), nullptr, index++, input.given};
      define(input.name, input.is_fixed ? Builder::constant(input.given)
                                        : Value{view, std::make_shared<Storage>(storage)});
    }
    for (const Declaration &output : model.outputs)
      read_names_.insert(output.name);
    for (const Node &node : model.nodes)
      read_names_.insert(node.inputs.begin(), node.inputs.end());
  }

  Lowered run() {
    std::string report;
    std::size_t failures = 0;
    for (std::size_t index = 0; const Node &node : model_.nodes) {
      if (const std::vector<std::string> problems = lower_node(node); !problems.empty()) {
        report +=
            fmt::format("\n  node {}, {}: {}", index, label_of(node), fmt::join(problems, "; "));
        ++failures;
      }
      ++index;
    }
    if (failures != 0)
      refuse("{} of its {} nodes cannot be lowered:{}", failures, model_.nodes.size(), report);
    for (const Declaration &output : model_.outputs)
      add_output(output.name);
    for (const std::size_t index : builder_.fixed_inputs)
      ports_[index].is_fixed = true;
    quantized_.fuse_sums(builder_.calls);
    return {std::move(ports_), optimise(builder_, target_), builder_.has_asked_for_layout};
  }

private:
  /// None stands for the output of a node that could not be lowered.
  void define(const std::string &name, std::optional<Value> value) {
    if (!name.empty() && !values_.emplace(name, std::move(value)).second)
      refuse("it is damaged: it defines {} twice", quote(name));
  }

  std::optional<Value> read(const std::string &name) {
    const auto found = values_.find(name);
    if (found == values_.end())
      refuse("it is damaged: it reads {} before anything defines it", quote(name));
    return found->second;
  }

  std::vector<std::string> lower_node(const Node &node) {
    std::vector<std::string> problems = unsupported_parts(node);
    const Operator *known = find_operator(node);
    const std::size_t lowered = !known || known->gives_all_outputs ? node.outputs.size() : 1;
    for (std::size_t index = lowered; index < node.outputs.size(); ++index)
      if (!node.outputs[index].empty() && read_names_.contains(node.outputs[index]))
        problems.push_back(fmt::format("its output {} is not supported, only its first",
                                       quote(node.outputs[index])));
    std::vector<Value> inputs;
    for (const std::string &name : node.inputs)
      if (const std::optional<Value> value = name.empty() ? Value() : read(name))
        inputs.push_back(*value);

    std::vector<std::optional<Value>> results(node.outputs.size());
    if (problems.empty() && inputs.size() == node.inputs.size()) {
      builder_.origin = {label_of(node), {node.operation}};
      try {
        for (std::size_t index = 0; index < lowered; ++index)
          results[index] = quantized_.lower(*known, {builder_, node, model_.opset, inputs, index});
      } catch (const Refusal &refusal) {
        problems.emplace_back(refusal.what());
      }
    }
    for (std::size_t index = 0; index < results.size(); ++index)
      define(node.outputs[index], results[index]);
    return problems;
  }

  void add_output(const std::string &name) try {
    Value value = read(name).value();
    if (size_of(value.type()) == 0 || value.count() == 0)
      refuse("{} is not supported", describe(value.type(), value.shape));
    if (value.is_constant() || value.storage->parameter || !value.is_planar() ||
        value.count() != value.storage->count) {
      const Value own = Builder::fresh(value.type(), View::planar(value.shape));
      builder_.origin = {"output " + quote(name), {"copy"}};
      builder_.copy(value, own);
      value = own;
    }
    value.storage->parameter = ports_.size();
    ports_.push_back({name, value.type(), value.shape, true});
  } catch (const Refusal &refusal) {
    refuse("output {}: {}", quote(name), refusal.what());
  }

  const Model &model_;
  const Target target_;
  Builder builder_;
  QuantizedPatterns quantized_;
  std::vector<Port> ports_;
  std::map<std::string, std::optional<Value>> values_;
  std::set<std::string> read_names_;
};

} // namespace

Lowered lower(const Model &model, const std::vector<Port> &inputs, const Target &target) {
  // A model with only other domains' operators has no opset, and is refused for its nodes.
  const bool has_standard_node = std::ranges::count(model.nodes, "", &Node::domain) != 0;
  if (has_standard_node && (model.opset < oldest_opset || model.opset > newest_opset))
    refuse("its opset is {}, and those from {} to {} are supported", model.opset, oldest_opset,
           newest_opset);
  return GraphLowering(model, inputs, target).run();
}

} // namespace kernelbind::onnx
