// The shapes that a model declares for its inputs and outputs.
#include "onnx/lower.hpp"

#include <algorithm>
#include <set>

namespace kernelbind::onnx {
namespace {

void take_dimensions(const Declaration &input, const Tensor &given, Dimensions &dimensions) {
  for (std::size_t axis = 0; axis < std::min(input.dimensions.size(), given.shape.size()); ++axis)
    if (const auto *name = std::get_if<std::string>(&input.dimensions[axis]))
      dimensions.try_emplace(*name, given.shape[axis]);
}

void check_port(const Port &port) try {
  if (size_of(port.type) == 0)
    refuse("{} is not supported", name_of(port.type));
  if (count_of(port.shape) == 0 && !port.given)
    refuse("it has no elements");
  if (port.given && (port.given->shape != port.shape || port.given->type != port.type))
    refuse("it is {}, and its data is {}", describe(port.type, port.shape),
           describe(port.given->type, port.given->shape));
} catch (const Refusal &refusal) {
  refuse("input {}: {}", quote(port.name), refusal.what());
}

/// Exporters name open sizes loosely, so any size will do for one.
bool allows(const Declaration &declared, const Port &port) {
  const auto allows_size = [](const auto &dimension, std::int64_t size) {
    const auto *fixed = std::get_if<std::int64_t>(&dimension);
    return !fixed || *fixed == size;
  };
  return (declared.type == Element{} || declared.type == port.type) &&
         (!declared.has_shape || std::ranges::equal(declared.dimensions, port.shape, allows_size));
}

std::string describe_declared(const Declaration &declared) {
  std::vector<std::string> sizes;
  for (const auto &dimension : declared.dimensions) {
    const auto *fixed = std::get_if<std::int64_t>(&dimension);
    sizes.push_back(fixed ? std::to_string(*fixed) : "?");
  }
  const std::string type = name_of(declared.type);
  return declared.has_shape ? fmt::format("{}[{}]", type, fmt::join(sizes, ", ")) : type;
}

} // namespace

std::vector<Port> fix_inputs(const Model &model, Dimensions dimensions,
                             const std::vector<TensorPtr> &given) {
  std::vector<Port> ports;
  std::set<std::string> missing;
  Dimensions unused = dimensions;
  for (const Declaration &input : model.inputs) {
    const TensorPtr data = given.empty() ? nullptr : given.at(ports.size());
    if (!input.has_shape)
      refuse("its input {} does not say how many axes it has", quote(input.name));
    if (data)
      take_dimensions(input, *data, dimensions);
    Port &port = ports.emplace_back(
        Port{input.name, input.type, {}, false, data, data && data->bytes.empty()});
    for (const auto &dimension : input.dimensions) {
      const auto *name = std::get_if<std::string>(&dimension);
      if (name)
        unused.erase(*name);
      if (name && !dimensions.contains(*name))
        missing.insert(fmt::format("--dimension {}=SIZE", quote(*name)));
      else
        port.shape.push_back(name ? dimensions.at(*name) : std::get<std::int64_t>(dimension));
    }
  }
  if (!missing.empty())
    refuse("it leaves sizes open: give {}{}", fmt::join(missing, " "),
           unused.empty() ? "" : "; it has no size called " + quote(unused.begin()->first));
  for (const Port &port : ports)
    check_port(port);
  return ports;
}

std::vector<std::string> misdeclared_outputs(const Model &model, const std::vector<Port> &ports) {
  std::vector<std::string> findings;
  for (std::size_t index = model.inputs.size(); const Declaration &declared : model.outputs)
    if (const Port &port = ports.at(index++); !allows(declared, port))
      findings.push_back(fmt::format("output {} is {}, though the model declares {}",
                                     quote(port.name), describe(port.type, port.shape),
                                     describe_declared(declared)));
  return findings;
}

} // namespace kernelbind::onnx
