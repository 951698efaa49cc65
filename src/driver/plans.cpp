#include "driver/plans.hpp"

#include "driver/read_programs.hpp"
#include "emit/binding/names.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace kernelbind::driver {
namespace {

/// Replaces the network with a copy that may be changed. The weights are shared.
ir::Network &editable_network(ir::Program &program) {
  std::shared_ptr<const ir::Network> &held = program.kernels.front().network;
  const auto copy = std::make_shared<ir::Network>(*held);
  held = copy;
  return *copy;
}

bool calls_builtin(const ir::Plan &plan, const ir::Program &builtin) {
  const std::string &entry = builtin.kernels.front().builtin->name;
  return plan.key_entry == entry || std::ranges::count(plan.steps, entry, &ir::Step::entry) != 0;
}

bool is_for_any_device(const ir::Plan &plan) { return plan.devices == ir::Plan::Devices::Any; }

void prefix_kernels(ir::Plan &plan, const std::string &prefix) {
  std::set<std::string> renamed;
  std::string macros;
  for (ir::Step &step : plan.steps)
    if (!step.kernel.empty()) {
      if (renamed.insert(step.kernel).second)
        macros += fmt::format("#define {1} {0}{1}\n", prefix, step.kernel);
      step.kernel.insert(0, prefix);
    }
  plan.source.insert(0, macros);
}

frontend::Request request_for(const ir::Plan &plan) {
  frontend::Request request;
  request.path = plan.source_file;
  request.caller = frontend::Caller::Network;
  request.dialect = ir::Dialect::Standard;
  request.flags = {"-w"};
  request.memory_files[request.path] = plan.source;
  return request;
}

/// Any failure here is a fault of kernelbind's own, since it wrote the source.
ir::Program program_of(const ir::Plan &plan, frontend::Result result) {
  if (!result.program)
    throw std::logic_error(
        fmt::format("the kernels of the plan {} do not compile:\n{}", plan.name, result.messages));
  ir::Program program = std::move(*result.program);
  program.dependencies.clear();
  program.is_for_fpgas = is_for_any_device(plan);
  std::map<std::string_view, std::size_t> parameter_counts;
  for (ir::Kernel &kernel : program.kernels) {
    kernel.is_generated = true;
    parameter_counts[kernel.name] = kernel.parameters.size();
  }
  for (const ir::Step &step : plan.steps)
    if (const auto found = parameter_counts.find(step.kernel);
        !step.kernel.empty() &&
        (found == parameter_counts.end() || found->second != step.operands.size()))
      throw std::logic_error(fmt::format("the plan {} has no kernel '{}' of {} parameters",
                                         plan.name, step.kernel, step.operands.size()));
  return program;
}

void erase_plans(ir::Network &network, const auto &is_erased) {
  const std::string usual = network.plans[network.default_plan].name;
  std::erase_if(network.plans, is_erased);
  const auto found = std::ranges::find(network.plans, usual, &ir::Plan::name);
  network.default_plan = found == network.plans.end() ? 0 : found - network.plans.begin();
}

} // namespace

void drop_plans_without_code(ir::Module &module) {
  const auto lacks_code = [&](const ir::Plan &plan) {
    return std::ranges::any_of(module.programs, [&](const ir::Program &program) {
      return !program.is_for_fpgas && !program.embeds_source && program.binaries.empty() &&
             (program.kernels.front().builtin ? calls_builtin(plan, program)
                                              : program.file == plan.source_file);
    });
  };
  for (ir::Program &program : module.programs)
    if (!program.kernels.empty() && program.kernels.front().network)
      erase_plans(editable_network(program), lacks_code);
}

void keep_plans(NetworkPrograms &programs, const std::function<bool(const ir::Plan &)> &is_kept) {
  ir::Network &network = editable_network(programs.front());
  erase_plans(network, std::not_fn(is_kept));
  std::erase_if(programs, [&](const ir::Program &program) {
    return program.kernels.front().builtin &&
           std::ranges::none_of(network.plans,
                                [&](const ir::Plan &plan) { return calls_builtin(plan, program); });
  });
}

void add_plan_programs(NetworkPrograms &programs, const std::string &prefix) {
  ir::Network &network = editable_network(programs.front());
  for (ir::Program &builtin : llvm::drop_begin(programs))
    builtin.is_for_fpgas = std::ranges::any_of(network.plans, [&](const ir::Plan &plan) {
      return is_for_any_device(plan) && calls_builtin(plan, builtin);
    });

  std::vector<const ir::Plan *> plans;
  std::vector<frontend::Request> requests;
  for (ir::Plan &plan : network.plans) {
    if (std::ranges::all_of(plan.steps, [](const ir::Step &step) { return step.kernel.empty(); }))
      continue;
    if (!prefix.empty())
      prefix_kernels(plan, prefix);
    plan.source_file = fmt::format("{}.{}.cl", emit::module_name(programs.front().file), plan.name);
    plans.push_back(&plan);
    requests.push_back(request_for(plan));
  }
  for (auto plan = plans.begin(); frontend::Result & result : parse_all(requests))
    programs.push_back(program_of(**plan++, std::move(result)));
}

} // namespace kernelbind::driver
