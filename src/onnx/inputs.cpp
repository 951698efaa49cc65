// The shapes of a model's inputs.
#include "onnx/lower.hpp"

#include <set>

namespace kernelbind::onnx {
namespace {

void take_dimensions(const Input &input, const Tensor &given, Dimensions &dimensions) {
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

} // namespace

std::vector<Port> fix_inputs(const Model &model, Dimensions dimensions,
                             const std::vector<TensorPtr> &given) {
  std::vector<Port> ports;
  std::set<std::string> missing;
  for (const Input &input : model.inputs) {
    const TensorPtr data = given.empty() ? nullptr : given.at(ports.size());
    if (!input.has_shape)
      refuse("its input {} does not say how many axes it has", quote(input.name));
    if (data)
      take_dimensions(input, *data, dimensions);
    Port &port = ports.emplace_back(Port{input.name, input.type, {}, false, data});
    for (const auto &dimension : input.dimensions) {
      const auto *name = std::get_if<std::string>(&dimension);
      if (name && !dimensions.contains(*name))
        missing.insert(fmt::format("--dimension {}=SIZE", quote(*name)));
      else
        port.shape.push_back(name ? dimensions.at(*name) : std::get<std::int64_t>(dimension));
    }
  }
  if (!missing.empty())
    refuse("it leaves sizes open: give {}", fmt::join(missing, " "));
  for (const Port &port : ports)
    check_port(port);
  return ports;
}

} // namespace kernelbind::onnx
