// Runs the plans of <kernelbind/network_abi.h>.
#include "builtins/buffers/checks.hpp"
#include "builtins/buffers/workspace.hpp"
#include "builtins/common/kernel_objects.hpp"
#include "builtins/dispatch/server.hpp"
#include "builtins/network/tables.hpp"

#include <kernelbind/memory.h>
#include <kernelbind/network_abi.h>

#include <algorithm>
#include <atomic>
#include <set>

namespace kernelbind::builtins {
namespace {

bool is_pending(const Ref<cl_event> &event) noexcept {
  cl_int status = CL_COMPLETE;
  if (event)
    clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status > CL_COMPLETE;
}

/// A network on one device of one context.
class Runner {
public:
  Runner(const kb_kernel *kernel, cl_command_queue queue)
      : kernel_(*kernel), tables_(*kernel), network_(tables_.network),
        context_(retain(info<cl_context>(queue, CL_QUEUE_CONTEXT))),
        plan_(tables_.choose_plan(queue)), plan_name_(intern(plan_.name)),
        parameter_bytes_(network_.parameter_bytes,
                         network_.parameter_bytes + kernel->parameter_count),
        read_parameters_(find_read_parameters()), constants_(network_.constant_count) {
    static std::once_flag once;
    std::call_once(once, [] { check(kb_watch_switches(make_way)); });
  }

  ~Runner() {
    for (const OwnBuffer &constant : constants_)
      if (constant.get())
        kb_thaw_buffer(constant.get());
    // A load writes a constant to a slot from the module's memory, which may be unmapped next.
    for (const Ref<cl_event> &load : last_loads_)
      if (cl_event event = load.get(); is_pending(load))
        clWaitForEvents(1, &event);
  }

  void prepare(cl_command_queue queue) {
    allocate(Workspaces::Lock(workspaces_, queue), queue);
    for (const kb_step &step : steps())
      if (step.kernel != KB_NO_KERNEL && kernel_at(step.kernel).extension)
        find_service(&kernel_at(step.kernel), queue)->build(queue);
      else if (step.kernel != KB_NO_KERNEL)
        check(kb_create_kernel(&kernel_at(step.kernel), queue, Ref<cl_kernel>().out()));
  }

  void run(const kb_launch &how, const kb_arg *args) {
    const std::span parameters(kernel_.parameters, kernel_.parameter_count);
    for (size_t index = 0; index < parameters.size(); ++index)
      if (!args[index].value)
        fail(CL_INVALID_KERNEL_ARGS, "argument '", parameters[index].name, "' was not given");
    check_buffers(parameters, parameter_bytes_, {}, args, context_.get());
    for (const uint32_t index : read_parameters_)
      if (info<cl_mem_flags>(buffer_of(args[index]), CL_MEM_FLAGS) & CL_MEM_WRITE_ONLY)
        fail(CL_INVALID_MEM_OBJECT, "argument '", parameters[index].name,
             "' is write-only, and would be read");
    finish_launch(how, enqueue_steps(how, args));
  }

  const char *plan_name() const { return plan_name_; }

private:
  /// The buffers of one that has launched are in the last program's banks. The next run makes
  /// another.
  static void make_way(cl_device_id device) {
    DeviceObjects<Runner>::erase_if([&](const auto &key, const auto &entry) {
      return std::get<cl_device_id>(key) == device && entry.object->has_launched_;
    });
  }

  std::span<const kb_step> steps() const { return {plan_.steps, plan_.step_count}; }
  const kb_kernel &kernel_at(uint32_t index) const { return kernel_.module->kernels[index]; }

  /// The inputs, and any output from which another is computed.
  std::set<uint32_t> find_read_parameters() const {
    std::set<uint32_t> found;
    for (const kb_step &step : steps()) {
      if (step.kernel == KB_NO_KERNEL)
        continue;
      const kb_kernel &kernel = kernel_at(step.kernel);
      for (size_t index = 0; index < kernel.parameter_count; ++index)
        if (step.operands[index].kind == KB_OPERAND_PARAMETER &&
            !is_written(kernel.parameters[index]))
          found.insert(step.operands[index].value);
    }
    return found;
  }

  void upload_constants(cl_command_queue queue) {
    if (has_constants_)
      return;
    for (const kb_step &step : steps()) {
      const size_t count = step.kernel == KB_NO_KERNEL ? 0 : kernel_at(step.kernel).parameter_count;
      for (const kb_operand &operand : std::span(step.operands, count)) {
        if (operand.kind != KB_OPERAND_CONSTANT || constants_[operand.value].get())
          continue;
        std::vector<char> converted;
        const std::span contents = tables_.contents_of(operand.value, converted);
        OwnBuffer made(queue, contents.size(), contents.data());
        if (!(network_.flags & KB_NETWORK_HAS_BUDGET))
          check(kb_freeze_buffer(made.get()));
        constants_[operand.value] = std::move(made);
      }
    }
    has_constants_ = true;
  }

  void allocate(const Workspaces::Lock &workspace, cl_command_queue queue) {
    upload_constants(queue);
    grow(workspace->scratch, {plan_.slot_bytes, plan_.slot_count}, queue);
  }

  kb_arg arg_of(const kb_operand &operand, std::span<const OwnBuffer> slots,
                const kb_arg *args) const {
    switch (operand.kind) {
    case KB_OPERAND_SCALAR:
      return {&operand.value, KB_IDENTITY_UNKNOWN};
    case KB_OPERAND_PARAMETER:
      return args[operand.value];
    case KB_OPERAND_CONSTANT:
      return constants_[operand.value].arg();
    case KB_OPERAND_SLOT:
      return slots[operand.value].arg();
    default:
      return {&null_buffer, KB_IDENTITY_UNKNOWN};
    }
  }

  cl_int enqueue_step(const kb_step &step, const kb_launch &how, std::span<const OwnBuffer> slots,
                      const kb_arg *args) {
    if (step.kernel == KB_NO_KERNEL) {
      const std::span contents =
          tables_.contents_of(step.operands[0].value, converted_[step.operands[0].value]);
      kb_transfer transfer{};
      transfer.queue = how.queue;
      transfer.wait = how.wait;
      transfer.wait_count = how.wait_count;
      transfer.event = how.event;
      transfer.route = KB_ROUTE_DIRECT;
      return kb_write_buffer(&transfer, slots[step.operands[1].value].get(), 0, contents.size(),
                             contents.data());
    }
    const kb_kernel &kernel = kernel_at(step.kernel);
    step_args_.clear();
    for (const kb_operand &operand : std::span(step.operands, kernel.parameter_count))
      step_args_.push_back(arg_of(operand, slots, args));
    const cl_int status = kb_enqueue(&kernel, &how, step_args_.data());
    has_launched_.store(true, std::memory_order_relaxed);
    return status;
  }

  /// Returns the last step's event, if the launch needs one.
  Ref<cl_event> enqueue_steps(const kb_launch &how, const kb_arg *args) {
    Chain chain(how);
    const Workspaces::Lock workspace(workspaces_, how.queue);
    allocate(workspace, how.queue);
    // The previous run uses the same slots. If it has failed, that must not fail this one.
    if (is_pending(workspace->last_use))
      chain.wait_for(workspace->last_use.get());
    std::erase_if(last_loads_, [](const Ref<cl_event> &load) { return !is_pending(load); });

    const size_t earlier_runs = last_loads_.size();
    for (const kb_step &step : steps()) {
      const bool is_load = step.kernel == KB_NO_KERNEL;
      const bool ends_launch = &step == &steps().back() && (how.event || how.blocking);
      chain.add(is_load || ends_launch, [&](kb_launch &part) {
        part.global = step.range;
        if (const cl_int status = enqueue_step(step, part, workspace->scratch, args))
          fail(status, "at ", step.label, ": ", kb_last_error());
      });
      if (!chain.in_order)
        workspace->last_use = chain.last;
      if (is_load) {
        last_loads_.resize(earlier_runs + 1);
        last_loads_.back() = chain.last;
      }
    }
    return std::move(chain.last);
  }

  const kb_kernel &kernel_;
  const NetworkTables tables_;
  const kb_network &network_;
  const Ref<cl_context> context_;
  const kb_plan &plan_;
  const char *plan_name_; ///< Valid after the module has gone.
  const std::vector<size_t> parameter_bytes_;
  const std::set<uint32_t> read_parameters_;
  std::atomic<bool> has_launched_ = false;

  Workspaces workspaces_{8}; ///< Its lock also guards all that follows.
  std::vector<OwnBuffer> constants_;
  std::map<uint32_t, std::vector<char>> converted_; ///< What loads write.
  bool has_constants_ = false;
  std::vector<Ref<cl_event>> last_loads_; ///< Of each run that may not have finished.
  std::vector<kb_arg> step_args_;
};

void check_no_range(const kb_launch &how) {
  for (const kb_range &range : {how.global, how.local})
    if (range.dimensions > 3 || std::ranges::any_of(std::span(range.size, range.dimensions),
                                                    [](size_t size) { return size != 1; }))
      fail(CL_INVALID_GLOBAL_WORK_SIZE, "it takes no range: its shapes were fixed at generation");
}

cl_int run_network(const kb_kernel *kernel, const kb_launch *how, const kb_arg *args) {
  return guard_served(__func__, kernel, [&] {
    check_launch(*how);
    check_no_range(*how);
    kb_launch on_queue = *how;
    on_queue.queue = queue_or_default(how->queue);
    const auto runner = per_device<Runner>(kernel, on_queue.queue);
    runner->run(on_queue, args);
    note_implementation(runner->plan_name());
  });
}

cl_int prepare_network(const kb_kernel *kernel, cl_command_queue queue) {
  return guard_served(__func__, kernel, [&] { per_device<Runner>(kernel, queue)->prepare(queue); });
}

} // namespace
} // namespace kernelbind::builtins

const kb_server kb_network_server = {
    kernelbind::builtins::run_network, kernelbind::builtins::prepare_network, {}};
