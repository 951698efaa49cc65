#include "onnx/network_writer.hpp"

#include <bit>
#include <utility>

namespace kernelbind::onnx {
namespace {

/// A load writes the module's bytes as they are, so they must be of the device's type.
TensorPtr as_on_device(const Storage &storage) {
  if (storage.device_type() == storage.constant->type)
    return storage.constant;
  Tensor converted = Tensor::zeros(storage.device_type(), {storage.count});
  for (std::int64_t index = 0; index < storage.count; ++index)
    converted.set_real(index, storage.constant->real(index));
  return std::make_shared<const Tensor>(std::move(converted));
}

} // namespace

ir::Plan NetworkWriter::write(const Placement &placement) {
  ir::Plan plan{{}, {}, {}, placement.slot_bytes};
  for (const Call &call : placement.calls)
    plan.steps.push_back(
        {call.origin.label(), call.entry, call.range, operands_of(call, placement), call.kernel});
  return plan;
}

void NetworkWriter::finish(ir::Network &network) const {
  std::string bytes;
  bytes.reserve(stored_bytes_);
  for (const TensorPtr &tensor : stored_)
    bytes += tensor->bytes;
  network.bytes = std::make_shared<const std::string>(std::move(bytes));
  network.constants = constants_;
}

std::uint32_t NetworkWriter::constant_index(const TensorPtr &tensor, Conversion conversion) {
  const auto [place, is_new] = offsets_.try_emplace(tensor->bytes, stored_bytes_);
  if (is_new) {
    stored_.push_back(tensor);
    stored_bytes_ += tensor->bytes.size();
  }
  const auto [entry, is_new_use] =
      indices_.try_emplace({place->second, conversion}, constants_.size());
  if (is_new_use)
    constants_.push_back({place->second, tensor->bytes.size(), conversion});
  return entry->second;
}

ir::Operand NetworkWriter::buffer(const StoragePtr &storage, const Placement &placement) {
  using Kind = ir::Operand::Kind;
  if (!storage)
    return {};
  if (storage->parameter)
    return {Kind::Parameter, static_cast<std::uint32_t>(*storage->parameter)};
  if (!storage->constant)
    return {Kind::Slot, static_cast<std::uint32_t>(placement.slots.at(storage.get()))};
  const Element type = storage->device_type();
  const Conversion conversion = type == storage->constant->type ? Conversion::None
                                : type == Element::F16          ? Conversion::FloatToHalf
                                                                : Conversion::HalfToFloat;
  return {Kind::Constant, constant_index(storage->constant, conversion)};
}

std::vector<ir::Operand> NetworkWriter::operands_of(const Call &call, const Placement &placement) {
  using Kind = ir::Operand::Kind;
  std::vector<ir::Operand> operands;
  if (call.is_load())
    return {
        {Kind::Constant, constant_index(as_on_device(*call.buffer("constant")), Conversion::None)},
        buffer(call.output, placement)};
  if (!call.kernel.empty()) {
    for (const auto &[name, argument] : call.arguments)
      operands.push_back(
          std::holds_alternative<StoragePtr>(argument)
              ? buffer(call.buffer(name), placement)
              : ir::Operand{Kind::Scalar, static_cast<std::uint32_t>(call.integer(name))});
    operands.push_back(buffer(call.output, placement));
    return operands;
  }
  for (const ir::Parameter &parameter : find_entry_(call.entry).kernels.front().parameters) {
    if (parameter.declared_access == ir::Access::ReadWrite) {
      operands.push_back(buffer(call.output, placement));
    } else if (parameter.kind != ir::ParameterKind::Value) {
      operands.push_back(buffer(call.buffer(parameter.name), placement));
    } else if (const auto *real = std::get_if<float>(&call.arguments.at(parameter.name))) {
      operands.push_back({Kind::Scalar, std::bit_cast<std::uint32_t>(*real)});
    } else {
      const std::int64_t value = call.integer(parameter.name);
      if (!std::in_range<std::int32_t>(value))
        refuse("{} is too large: its {} is {}", call.origin.label(), parameter.name, value);
      operands.push_back({Kind::Scalar, static_cast<std::uint32_t>(value)});
    }
  }
  return operands;
}

} // namespace kernelbind::onnx
