// The tables of <kernelbind/network_abi.h>.
#include "emit/tables/description.hpp"

#include <kernelbind/network_abi.h>

#include <map>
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

using KernelIndices = std::map<std::string_view, std::size_t>;

KernelIndices kernels_of(const Binding &binding, const ir::Plan &plan) {
  KernelIndices indices;
  for (const Variant &variant : binding.variants)
    for (const Wrapper &wrapper : variant.wrappers)
      if (wrapper.kernel->is_generated &&
          binding.module->programs[wrapper.program].file == plan.source_file)
        indices.emplace(wrapper.kernel->name, wrapper.index);
  return indices;
}

template <class T>
Value<T> with_suffix(T number) {
  return {concat(number, sizeof(T) == 8 ? "ull" : "u"), number};
}

Row<kb_step> step_row(const Binding &binding, const KernelIndices &generated, const ir::Step &step,
                      Backend &out) {
  Items<kb_operand> operands;
  for (const ir::Operand &operand : step.operands)
    operands.add(Row<kb_operand>{static_cast<unsigned>(operand.kind), with_suffix(operand.value)});
  kb_range range{Integer{step.range.size()}, {}};
  std::ranges::copy(step.range, range.size);
  const auto found = generated.find(step.kernel);
  const Value<Integer> kernel =
      step.kernel.empty() ? index_of_entry(binding, step.entry)
                          : Value<Integer>{std::to_string(found->second), {found->second}};
  return {out.string(step.label), kernel,
          Value<kb_range>{concat("{", step.range.size(), ", {", joined(range.size), "}}"), range},
          out.array("const kb_operand", "operands", std::move(operands))};
}

Pointer<std::uint64_t> sizes_table(const std::vector<std::uint64_t> &sizes, Backend &out) {
  // Arrays with equal text are shared. The suffix keeps these apart from those of other types.
  std::string text;
  for (const std::uint64_t size : sizes)
    text += with_suffix(size).text + ", ";
  return out.array("const uint64_t", "sizes",
                   Items<std::uint64_t>{text, {sizes.begin(), sizes.end()}});
}

} // namespace

Pointer<kb_kernel_extension> describe_network(const Binding &binding, const ir::Network &network,
                                              Backend &out) {
  out.include("network_abi.h");
  const Pointer<char> bytes =
      network.constants.empty() ? Pointer<char>{} : out.bytes(network.bytes);
  Items<kb_plan> plans;
  std::vector<std::uint32_t> devices, conversions;
  for (const ir::Plan &plan : network.plans) {
    devices.push_back(plan.devices == ir::Plan::Devices::Cpus   ? CL_DEVICE_TYPE_CPU
                      : plan.devices == ir::Plan::Devices::Gpus ? CL_DEVICE_TYPE_GPU
                                                                : 0);
    const KernelIndices generated = kernels_of(binding, plan);
    Items<kb_step> steps;
    for (const ir::Step &step : plan.steps)
      steps.add_line(step_row(binding, generated, step, out));
    plans.add_line(Row<kb_plan>{out.string(plan.name), index_of_entry(binding, plan.key_entry),
                                out.array("const kb_step", "steps", steps), steps.size(),
                                sizes_table(plan.slot_bytes, out), plan.slot_bytes.size()});
  }
  Items<kb_constant> constants;
  for (const auto &[offset, size, conversion] : network.constants) {
    constants.add_line(Row<kb_constant>{with_suffix(offset), with_suffix(size)});
    conversions.push_back(static_cast<std::uint32_t>(conversion));
  }

  const Row<kb_network> base{2,
                             network.has_budget ? KB_NAMED(KB_NETWORK_HAS_BUDGET)
                                                : Value<Integer>{},
                             sizes_table(network.parameter_bytes, out),
                             bytes,
                             out.array("const kb_constant", "constants", constants),
                             constants.size(),
                             on_new_line(out.array("const kb_plan", "plans", plans)),
                             plans.size(),
                             network.default_plan};
  const Row<kb_network_2> row{base, on_new_line(out.numbers("devices", devices)),
                              out.numbers("conversions", conversions)};
  return out.object(
      "const kb_kernel_extension", "extension",
      Row<kb_kernel_extension>{1, Pointer<kb_server>{"&kb_network_server", &kb_network_server},
                               out.object("const kb_network_2", "network", row, "\n    ")});
}

} // namespace kernelbind::emit
