// One node as its operator's lowering sees it. Each accessor refuses what does not fit.
#pragma once

#include "onnx/calls/builder.hpp"
#include "onnx/model/model.hpp"

namespace kernelbind::onnx {

class NodeContext {
public:
  NodeContext(Builder &into, const Node &of, std::int64_t version, std::vector<Value> given,
              std::size_t wanted)
      : builder(into), node(of), opset(version), inputs(std::move(given)), output(wanted) {}

  bool has(std::size_t index) const { return index < inputs.size() && inputs[index].storage; }
  const Value &input(std::size_t index) const;
  /// An input of one of these types, with at least one element.
  const Value &input(std::size_t index, std::initializer_list<Element> types) const;
  const Value &floats(std::size_t index) const {
    return input(index, {Element::F32, Element::F16});
  }
  /// These may have no elements.
  const Value &typed(std::size_t index, Element type) const { return one_of(index, {type}); }
  const Value &any_reals(std::size_t index) const {
    return one_of(index, {Element::F32, Element::F16, Element::F64});
  }
  bool has_only_constants() const;

  /// An operand that is computed with at generation.
  TensorPtr constant(std::size_t index) const;
  /// A constant that says what to do, such as a shape. In a check it may be a model's input.
  TensorPtr setting(std::size_t index) const;
  Shape integers(std::size_t index) const;
  std::vector<double> reals(std::size_t index) const;
  /// A constant of one element, or of `count`, as `count` values.
  std::vector<double> spread(std::size_t index, std::int64_t count) const;
  /// What was an attribute in early opsets, and is an input in later ones.
  std::optional<Shape> integers(const std::string &name, std::size_t index) const;
  Shape required_integers(const std::string &name, std::size_t index) const {
    return has(index) ? integers(index) : required<Shape>(name);
  }

  template <class T>
  std::optional<T> attribute(const std::string &name) const {
    const auto found = node.attributes.find(name);
    if (found == node.attributes.end())
      return std::nullopt;
    if (!std::holds_alternative<T>(found->second))
      refuse("its attribute {} is of the wrong type", name);
    return std::get<T>(found->second);
  }
  template <class T>
  T required(const std::string &name) const {
    if (const auto value = attribute<T>(name))
      return *value;
    refuse("its attribute {} is missing", name);
  }
  std::int64_t integer(const std::string &name, std::int64_t usual) const {
    return attribute<std::int64_t>(name).value_or(usual);
  }
  float real(const std::string &name, float usual) const {
    return attribute<float>(name).value_or(usual);
  }
  std::string text(const std::string &name, const std::string &usual) const {
    return attribute<std::string>(name).value_or(usual);
  }

  Builder &builder;
  const Node &node;
  const std::int64_t opset;
  const std::vector<Value> inputs; ///< One that is left out has no storage.
  const std::size_t output;        ///< The one that is being lowered.

private:
  const Value &one_of(std::size_t index, std::initializer_list<Element> types) const;
  std::string name_of_input(std::size_t index) const;
};

/// The type that ONNX gives this number. Refuses one that is not supported.
Element checked_element(std::int64_t number);
/// A negative axis counts from the end.
std::size_t checked_axis(std::int64_t axis, std::size_t rank);
/// Refuses an axis that is there twice.
Order checked_axes(const Shape &axes, std::size_t rank);

} // namespace kernelbind::onnx
