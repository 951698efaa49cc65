#include "emit/network_tables.hpp"

#include "emit/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

namespace kernelbind::emit {
namespace {

std::string index_of_entry(const Binding &binding, const std::string &entry) {
  if (entry.empty())
    return "KB_NO_KERNEL";
  for (const Variant &variant : binding.variants)
    for (const Wrapper &wrapper : variant.wrappers)
      if (wrapper.kernel->builtin && wrapper.kernel->builtin->name == entry)
        return std::to_string(wrapper.index);
  throw std::logic_error(fmt::format("the module lacks the built-in '{}'", entry));
}

std::string step_row(const Binding &binding, const ir::Step &step, const DefineArray &array) {
  std::vector<std::string> operands;
  for (const ir::Operand &operand : step.operands)
    operands.push_back(fmt::format("{{{}, {}u}}", static_cast<int>(operand.kind), operand.value));
  std::vector<std::size_t> sizes = step.range;
  sizes.resize(3);
  return fmt::format(
      "\n    {{{}, {}, {{{}, {{{}}}}}, {}}},", string_literal(step.label),
      index_of_entry(binding, step.entry), step.range.size(), fmt::join(sizes, ", "),
      array("const kb_operand", "operands", fmt::format("{}", fmt::join(operands, ", "))));
}

std::string sizes_table(const std::vector<std::uint64_t> &sizes, const DefineArray &array) {
  std::string items;
  for (const std::uint64_t size : sizes) // With a suffix, so as to equal no array of another type.
    items += fmt::format("{}ull, ", size);
  return array("const uint64_t", "sizes", items);
}

} // namespace

std::string network_extension(const Binding &binding, const ir::Network &network,
                              std::string_view bytes, const DefineArray &array) {
  std::string plan_rows, constant_rows;
  for (const ir::Plan &plan : network.plans) {
    std::string rows;
    for (const ir::Step &step : plan.steps)
      rows += step_row(binding, step, array);
    // In order, because each defines an array and the output must not vary with the compiler.
    const std::string steps = array("const kb_step", "steps", rows);
    const std::string slots = sizes_table(plan.slot_bytes, array);
    plan_rows += fmt::format("\n    {{{}, {}, {}, {}, {}, {}}},", string_literal(plan.name),
                             index_of_entry(binding, plan.key_entry), steps, plan.steps.size(),
                             slots, plan.slot_bytes.size());
  }
  for (const auto &[offset, size] : network.constants)
    constant_rows += fmt::format("\n    {{{}ull, {}ull}},", offset, size);

  const std::string parameters = sizes_table(network.parameter_bytes, array);
  const std::string constants = array("const kb_constant", "constants", constant_rows);
  const std::string plans = array("const kb_plan", "plans", plan_rows);
  const std::string data = array("const kb_network", "network",
                                 fmt::format("\n    {{1, {}, {}, {}, {}, {},\n     {}, {}, {}}}",
                                             network.has_budget ? "KB_NETWORK_HAS_BUDGET" : "0",
                                             parameters, bytes, constants, network.constants.size(),
                                             plans, network.plans.size(), network.default_plan));
  return array("const kb_kernel_extension", "extension",
               fmt::format("{{1, &kb_network_server, {}}}", data));
}

} // namespace kernelbind::emit
