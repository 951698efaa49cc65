#include "onnx/import.hpp"

#include "onnx/kernels/source.hpp"
#include "support/printable.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <utility>

namespace kernelbind::onnx {
namespace {

std::string users_of(const ir::Plan &plan) {
  using enum ir::Plan::Devices;
  const std::string devices = plan.devices == Gpus   ? "GPUs"
                              : plan.devices == Cpus ? "CPUs"
                                                     : "devices";
  return !plan.key_entry.empty() ? fmt::format(", for {} that serve {}", devices, plan.key_entry)
         : plan.devices != Any   ? ", for " + devices
                                 : "";
}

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
    rows.push_back({std::to_string(index),
                    placement.calls[index].is_load() ? "load" : step.entry + step.kernel,
                    joined(buffers, " "), std::to_string(placement.calls[index].output->bytes()),
                    support::printable(step.label)});
  }
  return fmt::format(
      "Plan {}{}\n{}  {} bytes of constants stay on the device, and {} buffers take {} more.\n\n",
      plan.name, users_of(plan), support::render_columns(rows, "  "), placement.resident_bytes,
      placement.slot_bytes.size(), placement.total_bytes() - placement.resident_bytes);
}

struct Candidate {
  std::string_view name;
  ir::Plan::Devices devices;
  Target target;
};

bool is_convolution(const Call &call) { return call.has("filt_k") || call.has("input_depth"); }

/// The entry that a device must serve well for the plan to be worth taking. A model with no
/// convolution has none.
std::string key_entry_of(const std::vector<Call> &calls, const Target &target) {
  if (!target.channels_last) {
    const std::string_view key = target.has_plain_convolutions ? plain_convolution : fused_planar;
    return std::ranges::count(calls, key, &Call::entry) != 0 ? std::string(key) : "";
  }
  const auto found = std::ranges::find_if(calls, is_convolution);
  return found == calls.end() ? "" : found->entry;
}

/// A plan before it is put into the network.
struct Draft {
  Draft(std::vector<Call> calls, std::string_view name, const Target &target,
        std::optional<std::uint64_t> budget)
      : key_entry(key_entry_of(calls, target)), source(generate_kernels(calls, target.style, name)),
        placement(place(calls, budget)) {}

  std::string key_entry, source;
  Placement placement;
};

/// A check may give a shape, or what one is computed from, as an input.
Lowered lower_with_given(const Model &model, std::vector<Port> &inputs, const Target &target) try {
  return lower(model, inputs, target);
} catch (const Refusal &) {
  bool has_more = false;
  for (Port &input : inputs)
    if (input.given && !input.is_fixed && computed_type(input.type) != Element::F32 &&
        size_of(input.type) > 1)
      has_more = input.is_fixed = true;
  if (!has_more)
    throw;
  return lower(model, inputs, target);
}

} // namespace

Imported import_model(const Model &model, const Settings &settings, const FindEntry &find_entry,
                      const std::vector<TensorPtr> &given) {
  using enum ir::Plan::Devices;
  std::vector<Port> inputs = fix_inputs(model, settings.dimensions, given);
  const Lowered planar = lower_with_given(model, inputs, {});
  std::vector<Candidate> candidates{{"gpu", Gpus, {Style::Gpu, true, settings.precision}}};
  if (planar.has_convolutions)
    candidates.push_back({"channels_last", Cpus, {Style::Cpu, true}});
  candidates.push_back({"planar", Any, {}});
  if (!key_entry_of(planar.calls, {}).empty())
    candidates.push_back({"unfused", Any, {.has_plain_convolutions = true}});

  Imported imported{{interface_of(model.files.front(), planar.ports)}, planar.ports, {}};
  imported.programs[0].dependencies = model.files;
  const auto network = std::make_shared<ir::Network>();
  network->has_budget = settings.memory_budget.has_value();
  for (const Port &port : planar.ports)
    network->parameter_bytes.push_back(port.bytes());

  const std::optional<std::uint64_t> budget = settings.memory_budget;
  NetworkWriter writer(find_entry);
  for (const auto &[name, devices, target] : candidates) {
    Draft draft(name == "planar" ? planar.calls : lower(model, inputs, target).calls, name, target,
                budget);
    if (draft.placement.total_bytes() > budget.value_or(UINT64_MAX)) {
      Target sparing = target;
      sparing.saves_memory = true;
      Draft other(lower(model, inputs, sparing).calls, name, sparing, budget);
      if (other.placement.total_bytes() < draft.placement.total_bytes())
        draft = std::move(other);
    }
    auto &[key_entry, source, placement] = draft;
    const std::uint64_t needed = placement.total_bytes();
    const bool fits = needed <= budget.value_or(needed);
    if (name == "planar" && !fits)
      refuse("it needs a memory budget of at least {} bytes, not {}", needed, *budget);
    if (name == "planar")
      network->default_plan = network->plans.size();
    else if (!fits || (devices == Any && key_entry.empty()))
      continue;
    ir::Plan &plan = network->plans.emplace_back(writer.write(placement));
    plan.name = name;
    plan.key_entry = key_entry;
    plan.devices = devices;
    plan.source = std::move(source);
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
