#include "onnx/report.hpp"

#include "support/printable.hpp"

namespace kernelbind::onnx {

std::string report_plan(const ir::Plan &plan, const Placement &placement,
                        const std::vector<Port> &ports) {
  const auto place = [&](const ir::Operand &operand) {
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
        buffers.push_back(place(operand));
    rows.push_back({std::to_string(index), step.entry.empty() ? "load" : step.entry,
                    fmt::format("{}", fmt::join(buffers, " ")),
                    std::to_string(placement.calls[index].output->bytes()),
                    support::printable(step.label)});
  }
  return fmt::format(
      "Plan {}{}\n{}  {} bytes of constants stay on the device, and {} buffers take {} more.\n\n",
      plan.name, plan.key_entry.empty() ? "" : ", for devices that serve " + plan.key_entry,
      support::render_columns(rows, "  "), placement.resident_bytes, placement.slot_bytes.size(),
      placement.total_bytes() - placement.resident_bytes);
}

} // namespace kernelbind::onnx
