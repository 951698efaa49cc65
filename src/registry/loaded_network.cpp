#include "registry/loaded_network.hpp"

#include <algorithm>

namespace kernelbind::registry {

std::uint32_t LoadedNetwork::index_of(const std::string &entry, const FindEntry &find_entry) {
  if (entry.empty())
    return KB_NO_KERNEL;
  const auto [found, fresh] = indices_.try_emplace(entry, kernels_.size());
  if (fresh)
    kernels_.push_back(*entries_.emplace_back(find_entry(entry)).kernel());
  return found->second;
}

LoadedNetwork::LoadedNetwork(ir::Program program, const FindEntry &find_entry)
    : source_(std::move(program)), parameters_(parameter_rows(source_)) {
  const auto count = [](const auto &list) { return static_cast<std::uint32_t>(list.size()); };
  const ir::Kernel &kernel = source_.kernels.at(0);
  const ir::Network &network = *kernel.network;
  for (const ir::Plan &plan : network.plans) {
    std::vector<kb_step> &steps = steps_.emplace_back();
    for (const ir::Step &step : plan.steps) {
      std::vector<kb_operand> &operands = operands_.emplace_back();
      for (const ir::Operand &operand : step.operands)
        operands.push_back({static_cast<std::uint32_t>(operand.kind), operand.value});
      kb_range range{count(step.range), {}};
      std::ranges::copy(step.range, range.size);
      steps.push_back(
          {step.label.c_str(), index_of(step.entry, find_entry), range, operands.data()});
    }
    plans_.push_back({plan.name.c_str(), index_of(plan.key_entry, find_entry), steps.data(),
                      count(steps), plan.slot_bytes.data(), count(plan.slot_bytes)});
  }
  for (const auto &[offset, size] : network.constants)
    constants_.push_back({offset, size});
  network_.version = 1;
  network_.flags = network.has_budget ? KB_NETWORK_HAS_BUDGET : 0;
  network_.parameter_bytes = network.parameter_bytes.data();
  network_.bytes = network.bytes->data();
  network_.constants = constants_.data();
  network_.constant_count = count(constants_);
  network_.plans = plans_.data();
  network_.plan_count = count(plans_);
  network_.default_plan = network.default_plan;

  kb_kernel &run = kernels_.emplace_back();
  run.module = &module_;
  run.index = count(kernels_) - 1;
  run.name = run.wrapper_name = kernel.name.c_str();
  run.location = program_.file = source_.file.c_str();
  run.parameters = parameters_.data();
  run.parameter_count = count(parameters_);
  run.extension = &extension_;
  program_.variant = "";
  module_ = {KB_ABI_VERSION,  "network",       &state_, &program_, 1,
             kernels_.data(), count(kernels_), nullptr};
}

} // namespace kernelbind::registry
