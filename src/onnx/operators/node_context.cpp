#include "onnx/operators/node_context.hpp"

#include <algorithm>
#include <utility>

namespace kernelbind::onnx {

std::string NodeContext::name_of_input(std::size_t index) const {
  return "its input " + quote(node.inputs[index]);
}

const Value &NodeContext::input(std::size_t index) const {
  if (!has(index))
    refuse("its input {} is missing", index);
  if (size_of(inputs[index].type()) == 0)
    refuse("{} is {}, which is not supported", name_of_input(index), name_of(inputs[index].type()));
  return inputs[index];
}

const Value &NodeContext::one_of(std::size_t index, std::initializer_list<Element> types) const {
  const Value &value = input(index);
  std::vector<std::string> names;
  for (const Element type : types)
    names.push_back(name_of(type));
  if (std::ranges::count(types, value.type()) == 0)
    refuse("{} is {}, and only {} is supported", name_of_input(index), name_of(value.type()),
           fmt::join(names, " or "));
  return value;
}

const Value &NodeContext::input(std::size_t index, std::initializer_list<Element> types) const {
  if (one_of(index, types).count() == 0)
    refuse("{} has no elements", name_of_input(index));
  return inputs[index];
}

bool NodeContext::has_only_constants() const {
  return std::ranges::all_of(
      inputs, [](const Value &value) { return !value.storage || value.is_constant(); });
}

TensorPtr NodeContext::constant(std::size_t index) const {
  const Value &value = input(index);
  if (!value.is_constant())
    refuse("{} must be a constant, and is known only at run time", name_of_input(index));
  return builder.elements(value);
}

TensorPtr NodeContext::setting(std::size_t index) const {
  const Value &value = input(index);
  if (!value.storage->given)
    return constant(index);
  builder.fixed_inputs.insert(value.storage->parameter.value());
  return builder.elements(value);
}

Shape NodeContext::integers(std::size_t index) const {
  constexpr std::size_t longest_list = 1024;
  const Value &value = input(index);
  if (is_real(value.type()) || std::cmp_greater(value.count(), longest_list))
    refuse("{} is {}, and must be a short list of integers", name_of_input(index),
           describe(value.type(), value.shape));
  const TensorPtr tensor = setting(index);
  Shape values;
  while (values.size() < tensor->count())
    values.push_back(tensor->integer(values.size()));
  return values;
}

std::vector<double> NodeContext::reals(std::size_t index) const {
  const TensorPtr tensor = setting(index);
  std::vector<double> values;
  while (values.size() < tensor->count())
    values.push_back(tensor->real(values.size()));
  return values;
}

std::vector<double> NodeContext::spread(std::size_t index, std::int64_t count) const {
  constexpr std::int64_t most_channels = 1 << 24;
  const std::int64_t given = input(index).count();
  if (given != 1 && given != count)
    refuse("{} has {} elements, and must have {}", name_of_input(index), given, count);
  if (count > most_channels)
    refuse("it has {} channels, and the limit is {}", count, most_channels);
  std::vector<double> values = reals(index);
  values.resize(count, double{values.front()});
  return values;
}

std::optional<Shape> NodeContext::integers(const std::string &name, std::size_t index) const {
  return has(index) ? integers(index) : attribute<Shape>(name);
}

Element checked_element(std::int64_t number) {
  const auto type = static_cast<Element>(std::clamp<std::int64_t>(number, 0, 1000));
  if (size_of(type) == 0)
    refuse("it gives {}, which is not supported", name_of(type));
  return type;
}

std::size_t checked_axis(std::int64_t axis, std::size_t rank) {
  const auto count = static_cast<std::int64_t>(rank);
  if (axis < -count || axis >= count)
    refuse("there is no axis {} in a tensor of {} axes", axis, rank);
  return axis < 0 ? axis + count : axis;
}

Order checked_axes(const Shape &axes, std::size_t rank) {
  if (axes.size() > most_axes)
    refuse("it names {} axes, and the limit is {}", axes.size(), most_axes);
  Order checked;
  for (const std::int64_t axis : axes) {
    if (std::ranges::count(checked, checked_axis(axis, rank)) != 0)
      refuse("it names axis {} twice", axis);
    checked.push_back(checked_axis(axis, rank));
  }
  return checked;
}

} // namespace kernelbind::onnx
