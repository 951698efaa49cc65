#include "onnx/import.hpp"

#include "onnx/calls/memory.hpp"
#include "support/printable.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace kernelbind::onnx {
namespace {

using OperandKind = ir::Operand::Kind;

/// Puts plans into a network, in which equal constants are stored once.
class NetworkWriter {
public:
  explicit NetworkWriter(const FindEntry &find_entry) : find_entry_(find_entry) {}

  ir::Plan write(const Placement &placement) {
    ir::Plan plan{{}, {}, {}, placement.slot_bytes};
    for (const Call &call : placement.calls)
      plan.steps.push_back({call.label, call.entry, call.range, operands_of(call, placement)});
    return plan;
  }

  void finish(ir::Network &network) const {
    std::string bytes;
    for (const TensorPtr &tensor : constants_) {
      network.constants.push_back({bytes.size(), tensor->bytes.size()});
      bytes += tensor->bytes;
    }
    network.bytes = std::make_shared<const std::string>(std::move(bytes));
  }

private:
  ir::Operand buffer(const StoragePtr &storage, const Placement &placement) {
    if (!storage)
      return {};
    if (storage->parameter)
      return {OperandKind::Parameter, static_cast<std::uint32_t>(*storage->parameter)};
    if (!storage->constant)
      return {OperandKind::Slot, static_cast<std::uint32_t>(placement.slots.at(storage.get()))};
    const auto [entry, fresh] = indices_.try_emplace(storage->constant->bytes, constants_.size());
    if (fresh)
      constants_.push_back(storage->constant);
    return {OperandKind::Constant, entry->second};
  }

  std::vector<ir::Operand> operands_of(const Call &call, const Placement &placement) {
    if (call.entry.empty())
      return {buffer(call.buffer("constant"), placement), buffer(call.output, placement)};
    std::vector<ir::Operand> operands;
    for (const ir::Parameter &parameter : find_entry_(call.entry).kernels.front().parameters) {
      if (parameter.declared_access == ir::Access::ReadWrite) {
        operands.push_back(buffer(call.output, placement));
      } else if (parameter.kind != ir::ParameterKind::Value) {
        operands.push_back(buffer(call.buffer(parameter.name), placement));
      } else if (const auto *real = std::get_if<float>(&call.arguments.at(parameter.name))) {
        operands.push_back({OperandKind::Scalar, std::bit_cast<std::uint32_t>(*real)});
      } else {
        const std::int64_t value = call.integer(parameter.name);
        if (!std::in_range<std::int32_t>(value))
          refuse("{} is too large: its {} is {}", call.label, parameter.name, value);
        operands.push_back({OperandKind::Scalar, static_cast<std::uint32_t>(value)});
      }
    }
    return operands;
  }

  const FindEntry &find_entry_;
  std::vector<TensorPtr> constants_;
  std::unordered_map<std::string_view, std::uint32_t> indices_;
};

/// The plan as a table, for people.
std::string report_plan(const ir::Plan &plan, const Placement &placement,
                        const std::vector<Port> &ports) {
  const auto name_of = [&](const ir::Operand &operand) {
    return operand.kind == ir::Operand::Kind::Slot
               ? fmt::format("#{}", operand.value)
               : support::printable(quote(ports[operand.value].name));
  };
  std::vector<support::Row> rows{{"STEP", "CALL", "BUFFERS", "BYTES", "FOR"}};
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    const ir::Step &step = plan.steps[index];
    std::vector<std::string> buffers;
    for (const ir::Operand &operand : step.operands)
      if (operand.kind == ir::Operand::Kind::Slot || operand.kind == ir::Operand::Kind::Parameter)
        buffers.push_back(name_of(operand));
    rows.push_back({std::to_string(index), step.entry.empty() ? "load" : step.entry,
                    joined(buffers, " "), std::to_string(placement.calls[index].output->bytes()),
                    support::printable(step.label)});
  }
  return fmt::format(
      "Plan {}{}\n{}  {} bytes of constants stay on the device, and {} buffers take {} more.\n\n",
      plan.name, plan.key_entry.empty() ? "" : ", for devices that serve " + plan.key_entry,
      support::render_columns(rows, "  "), placement.resident_bytes, placement.slot_bytes.size(),
      placement.total_bytes() - placement.resident_bytes);
}

struct Candidate {
  std::string_view name, key_entry;
  std::vector<Call> calls;
};

bool calls_entry(const std::vector<Call> &calls, std::string_view entry) {
  return std::ranges::count(calls, entry, &Call::entry) != 0;
}

} // namespace

Imported import_model(const Model &model, const Settings &settings, const FindEntry &find_entry,
                      const std::vector<TensorPtr> &given) {
  const std::vector<Port> inputs = fix_inputs(model, settings.dimensions, given);
  const Lowered planar = lower(model, inputs, false);
  std::vector<Candidate> candidates{{"planar", "", planar.calls}};
  if (calls_entry(planar.calls, fused_planar))
    candidates = {{"channels_last", fused_channels_last, lower(model, inputs, true).calls},
                  {"planar", fused_planar, planar.calls},
                  {"unfused", plain_convolution, unfuse(planar.calls)}};

  Imported imported{{interface_of(model.files.front(), planar.ports)}, planar.ports, {}};
  imported.programs[0].dependencies = model.files;
  const auto network = std::make_shared<ir::Network>();
  network->has_budget = settings.memory_budget.has_value();
  for (const Port &port : planar.ports)
    network->parameter_bytes.push_back(port.bytes());

  NetworkWriter writer(find_entry);
  for (const auto &[name, key_entry, calls] : candidates) {
    const Placement placement = place(calls, settings.memory_budget);
    const std::uint64_t needed = placement.total_bytes();
    const bool fits = needed <= settings.memory_budget.value_or(needed);
    if (name == "planar" && !fits)
      refuse("it needs a memory budget of at least {} bytes, not {}", needed,
             *settings.memory_budget);
    if (name == "planar")
      network->default_plan = network->plans.size();
    else if (!fits || !calls_entry(calls, key_entry))
      continue;
    ir::Plan &plan = network->plans.emplace_back(writer.write(placement));
    plan.name = name;
    plan.key_entry = key_entry;
    imported.plans += report_plan(plan, placement, planar.ports);
  }
  writer.finish(*network);
  imported.programs[0].kernels[0].network = network;

  std::set<std::string> entries;
  for (const ir::Plan &plan : network->plans)
    for (const ir::Step &step : plan.steps)
      if (!step.entry.empty())
        entries.insert(step.entry);
  for (const std::string &entry : entries)
    imported.programs.emplace_back(find_entry(entry)).kernels[0].builtin->is_internal = true;
  return imported;
}

} // namespace kernelbind::onnx
