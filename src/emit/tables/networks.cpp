// The tables of <kernelbind/network_abi.h>.
#include "emit/tables/description.hpp"

#include <kernelbind/network_abi.h>

#include <stdexcept>

namespace kernelbind::emit {
namespace {

Value<Integer> index_of_entry(const Binding &binding, const std::string &entry) {
  if (entry.empty())
    return KB_NAMED(KB_NO_KERNEL);
  for (const Variant &variant : binding.variants)
    for (const Wrapper &wrapper : variant.wrappers)
      if (wrapper.kernel->builtin && wrapper.kernel->builtin->name == entry)
        return {std::to_string(wrapper.index), {wrapper.index}};
  throw std::logic_error(concat("the module lacks the built-in '", entry, "'"));
}

template <class T>
Value<T> with_suffix(T number) {
  return {concat(number, sizeof(T) == 8 ? "ull" : "u"), number};
}

Row<kb_step> step_row(const Binding &binding, const ir::Step &step, Backend &out) {
  Items<kb_operand> operands;
  for (const ir::Operand &operand : step.operands)
    operands.add(Row<kb_operand>{static_cast<unsigned>(operand.kind), with_suffix(operand.value)});
  kb_range range{Integer{step.range.size()}, {}};
  std::ranges::copy(step.range, range.size);
  return {out.string(step.label), index_of_entry(binding, step.entry),
          Value<kb_range>{concat("{", step.range.size(), ", {", joined(range.size), "}}"), range},
          out.array("const kb_operand", "operands", std::move(operands))};
}

Pointer<std::uint64_t> sizes_table(const std::vector<std::uint64_t> &sizes, Backend &out) {
  // Arrays with equal text are shared. The suffix keeps these apart from those of other types.
  std::string text;
  for (const std::uint64_t size : sizes)
    text += with_suffix(size).text + ", ";
  return out.array("const uint64_t", "sizes", Items<std::uint64_t>{text, sizes});
}

} // namespace

Pointer<kb_kernel_extension> describe_network(const Binding &binding, const ir::Network &network,
                                              Backend &out) {
  out.include("network_abi.h");
  const Pointer<char> bytes =
      network.constants.empty() ? Pointer<char>{} : out.bytes(*network.bytes);
  Items<kb_plan> plans;
  for (const ir::Plan &plan : network.plans) {
    Items<kb_step> steps;
    for (const ir::Step &step : plan.steps)
      steps.add_line(step_row(binding, step, out));
    plans.add_line(Row<kb_plan>{out.string(plan.name), index_of_entry(binding, plan.key_entry),
                                out.array("const kb_step", "steps", steps), steps.size(),
                                sizes_table(plan.slot_bytes, out), plan.slot_bytes.size()});
  }
  Items<kb_constant> constants;
  for (const auto &[offset, size] : network.constants)
    constants.add_line(Row<kb_constant>{with_suffix(offset), with_suffix(size)});

  const Row<kb_network> row{1,
                            network.has_budget ? KB_NAMED(KB_NETWORK_HAS_BUDGET) : Value<Integer>{},
                            sizes_table(network.parameter_bytes, out),
                            bytes,
                            out.array("const kb_constant", "constants", constants),
                            constants.size(),
                            on_new_line(out.array("const kb_plan", "plans", plans)),
                            plans.size(),
                            network.default_plan};
  return out.object(
      "const kb_kernel_extension", "extension",
      Row<kb_kernel_extension>{1, Pointer<kb_server>{"&kb_network_server", &kb_network_server},
                               out.object("const kb_network", "network", row, "\n    ")});
}

} // namespace kernelbind::emit
