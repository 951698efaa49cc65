#include "builtins/network/schedule.hpp"

#include "builtins/common/parallel.hpp"
#include "builtins/dispatch/server.hpp"

namespace kernelbind::builtins {
namespace {

std::vector<const kb_kernel *> kernels_of(const Schedule::Call &call) {
  std::vector<const kb_kernel *> kernels;
  if (call.passes)
    for (const std::vector<Launch> *launches : {&call.passes->preparation, &call.passes->launches})
      for (const Launch &launch : *launches)
        kernels.push_back(launch.kernel);
  return kernels;
}

const kb_program *program_of(const kb_kernel *kernel) {
  return &kernel->module->programs[kernel->program];
}

} // namespace

bool is_plain(const Device &device) {
  const Driver &driver = device.driver;
  return device.kind() != "fpga" && !driver.is_single_threaded && !driver.drops_arguments &&
         !driver.holds_one_program;
}

void fail_at(const kb_step &step, cl_int status) {
  const std::string_view text = kb_last_error(), line = text.substr(0, text.find('\n'));
  // The network's own guard names the status again.
  const std::string ending = concat(" (", kb_status_name(status), ')');
  const size_t size = line.size() - (line.ends_with(ending) ? ending.size() : 0);
  throw Error(status, concat("at ", step.label, ": ", line.substr(0, size)),
              std::string(text.substr(std::min(line.size() + 1, text.size()))));
}

Schedule::Schedule(const NetworkTables &tables, const kb_plan &plan, const Device &device,
                   cl_command_queue queue)
    : tables_(tables) {
  for (const kb_step &step : std::span(plan.steps, plan.step_count))
    resolve(calls_.emplace_back(Call{&step}), queue, /*builds=*/!is_plain(device));
  if (is_plain(device))
    build_in_parallel(queue);
}

void Schedule::resolve(Call &call, cl_command_queue queue, bool builds) {
  const kb_step &step = *call.step;
  if (step.kernel == KB_NO_KERNEL)
    return;
  const kb_kernel &kernel = tables_.kernel_at(step.kernel);
  if (!kernel.extension) {
    call.passes = single_pass(kernel, step.range);
    return;
  }
  std::vector<kb_arg> values;
  for (const kb_operand &operand : tables_.operands_of(step))
    values.push_back({&operand.value, KB_IDENTITY_UNKNOWN});
  kb_launch how{};
  how.queue = queue;
  how.global = step.range;
  at_step(tables_, step, [&] {
    const std::shared_ptr<Service> service = find_service(&kernel, queue);
    call.service = services_.try_emplace(step.kernel, Used{service, service->choice_count()})
                       .first->second.service.get();
    call.route = call.service->route_for(how, values.data(), builds);
  });
  call.passes = call.route->plan.passes;
  call.prepares_once = call.passes && !call.passes->preparation.empty() &&
                       !(tables_.network.flags & KB_NETWORK_HAS_BUDGET) &&
                       std::ranges::all_of(call.passes->sources, [&](size_t index) {
                         return step.operands[index].kind == KB_OPERAND_CONSTANT;
                       });
}

void Schedule::build_in_parallel(cl_command_queue queue) {
  // One kernel for each program.
  std::vector<const kb_kernel *> firsts;
  std::map<const kb_program *, std::exception_ptr> failures;
  for (const Call &call : calls_)
    for (const kb_kernel *kernel : kernels_of(call))
      if (failures.try_emplace(program_of(kernel)).second)
        firsts.push_back(kernel);
  // The module's own programs hold many kernels, and take the longest.
  std::ranges::partition(
      firsts, [&](const kb_kernel *kernel) { return kernel->module == tables_.kernel.module; });
  in_parallel(firsts.size(), [&](size_t index) {
    try {
      create_kernel(*firsts[index], queue);
    } catch (const kb::error &) {
      failures.at(program_of(firsts[index])) = std::current_exception();
    }
  });

  for (Call &call : calls_)
    for (const kb_kernel *kernel : kernels_of(call))
      if (const std::exception_ptr &failure = failures.at(program_of(kernel))) {
        if (kernel->module == tables_.kernel.module)
          at_step(tables_, *call.step, [&] { std::rethrow_exception(failure); });
        // It is tuned. The service passes over it, or else says why it may not.
        resolve(call, queue, /*builds=*/true);
        break;
      }
}

void Schedule::build_in_turn(cl_command_queue queue) const {
  for (const Call &call : calls_)
    at_step(tables_, *call.step, [&] {
      if (call.service)
        call.service->build(queue);
      else if (call.passes)
        create_kernel(*call.passes->launches.front().kernel, queue);
    });
}

bool Schedule::is_current() const {
  return std::ranges::all_of(services_, [](const auto &entry) {
    return entry.second.service->choice_count() == entry.second.choice_count;
  });
}

} // namespace kernelbind::builtins
