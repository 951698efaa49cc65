#include "builtins/network.hpp"

#include "builtins/buffer_checks.hpp"
#include "builtins/per_device.hpp"
#include "builtins/service.hpp"

#include <kernelbind/memory.h>
#include <kernelbind/network_abi.h>

#include <algorithm>
#include <set>

namespace kernelbind::builtins {
namespace {

class NetworkBuffer {
public:
  NetworkBuffer() = default;
  NetworkBuffer(cl_command_queue queue, size_t bytes, const void *data = nullptr)
      : owner_(new_buffer(queue, bytes, data)), handle_(owner_.handle()),
        identity_(kb_new_identity()) {}

  cl_mem handle() const { return handle_; }
  kb_arg arg() const { return {&handle_, identity_}; }

private:
  Ref<cl_mem> owner_;
  cl_mem handle_ = nullptr;
  uint64_t identity_ = KB_IDENTITY_UNKNOWN;
};

bool is_pending(const Ref<cl_event> &event) noexcept {
  cl_int status = CL_COMPLETE;
  if (event)
    clGetEventInfo(event.handle(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                   nullptr);
  return status > CL_COMPLETE;
}

/// A network on one device of one context.
class Runner {
public:
  Runner(const kb_kernel *kernel, cl_command_queue queue)
      : kernel_(*kernel),
        network_(*static_cast<const kb_network *>(tables_for(kb_network_server, *kernel))),
        context_(retain(info<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT))),
        plan_(choose_plan(queue)), plan_name_(intern(plan_.name)),
        parameter_bytes_(network_.parameter_bytes,
                         network_.parameter_bytes + kernel->parameter_count),
        read_parameters_(find_read_parameters()), constants_(network_.constant_count) {}
  Runner(const Runner &) = delete;
  Runner &operator=(const Runner &) = delete;

  ~Runner() {
    for (const NetworkBuffer &constant : constants_)
      if (constant.handle())
        kb_thaw_buffer(constant.handle());
    // A load reads the module's own memory, which may be about to go.
    for (const Ref<cl_event> &load : last_loads_)
      if (cl_event event = load.handle(); is_pending(load))
        clWaitForEvents(1, &event);
  }

  void prepare(cl_command_queue queue) {
    const std::lock_guard lock(mutex_);
    upload_constants(queue);
    workspace_of(queue);
  }

  void run(const kb_launch &how, const kb_arg *args) {
    const std::span parameters(kernel_.parameters, kernel_.parameter_count);
    for (size_t index = 0; index < parameters.size(); ++index)
      if (!args[index].value)
        fail(CL_INVALID_KERNEL_ARGS, "argument '", parameters[index].name, "' was not given");
    check_buffers(parameters, parameter_bytes_, {}, args, context_.handle());
    for (const uint32_t index : read_parameters_)
      if (info<cl_mem_flags>(clGetMemObjectInfo, buffer_of(args[index]), CL_MEM_FLAGS) &
          CL_MEM_WRITE_ONLY)
        fail(CL_INVALID_MEM_OBJECT, "argument '", parameters[index].name,
             "' is write-only, and would be read");
    finish_launch(how, enqueue_steps(how, args));
  }

  const char *plan_name() const { return plan_name_; }

private:
  struct Workspace {
    Ref<cl_command_queue> queue;
    std::vector<NetworkBuffer> slots;
    Ref<cl_event> last_step; ///< On a queue that is out of order.
    std::uint64_t last_run = 0;
  };
  static constexpr size_t most_workspaces = 8;

  std::span<const kb_step> steps() const { return {plan_.steps, plan_.step_count}; }
  const kb_kernel &kernel_at(uint32_t index) const { return kernel_.module->kernels[index]; }

  const kb_plan &choose_plan(cl_command_queue queue) const {
    if (network_.version != 1)
      fail(CL_INVALID_KERNEL, "it was generated for a later kernelbind than this one");
    for (const kb_plan &plan : std::span(network_.plans, network_.plan_count)) {
      if (plan.key_kernel == KB_NO_KERNEL)
        continue;
      const kb_implementation best = find_service(&kernel_at(plan.key_kernel), queue)->list().at(0);
      if (best.status == KB_IMPLEMENTATION_CHOSEN && best.way != std::string_view("semantics"))
        return plan;
    }
    return network_.plans[network_.default_plan];
  }

  /// An output is among them if another is computed from it.
  std::set<uint32_t> find_read_parameters() const {
    std::set<uint32_t> found;
    for (const kb_step &step : steps()) {
      if (step.kernel == KB_NO_KERNEL)
        continue;
      const kb_kernel &kernel = kernel_at(step.kernel);
      for (size_t index = 0; index < kernel.parameter_count; ++index)
        if (step.operands[index].kind == KB_OPERAND_PARAMETER &&
            !(kernel.parameters[index].declared_access & KB_ACCESS_WRITE))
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
        if (operand.kind != KB_OPERAND_CONSTANT || constants_[operand.value].handle())
          continue;
        const kb_constant &constant = network_.constants[operand.value];
        const NetworkBuffer made(queue, constant.size, network_.bytes + constant.offset);
        if (!(network_.flags & KB_NETWORK_HAS_BUDGET))
          check(kb_freeze_buffer(made.handle()));
        constants_[operand.value] = made;
      }
    }
    has_constants_ = true;
  }

  Workspace &workspace_of(cl_command_queue queue) {
    if (!workspaces_.contains(queue)) {
      // Nothing tells when the user is done with a queue. Pending steps keep their own buffers.
      if (workspaces_.size() == most_workspaces)
        workspaces_.erase(std::ranges::min_element(
            workspaces_, {}, [](const auto &entry) { return entry.second.last_run; }));
      Workspace made{retain(queue), {}, {}};
      for (const uint64_t bytes : std::span(plan_.slot_bytes, plan_.slot_count))
        made.slots.emplace_back(queue, bytes);
      workspaces_.emplace(queue, std::move(made));
    }
    Workspace &workspace = workspaces_.at(queue);
    workspace.last_run = ++runs_;
    return workspace;
  }

  kb_arg arg_of(const kb_operand &operand, const Workspace &workspace, const kb_arg *args) const {
    static constexpr cl_mem no_buffer = nullptr;
    switch (operand.kind) {
    case KB_OPERAND_SCALAR:
      return {&operand.value, KB_IDENTITY_UNKNOWN};
    case KB_OPERAND_PARAMETER:
      return args[operand.value];
    case KB_OPERAND_CONSTANT:
      return constants_[operand.value].arg();
    case KB_OPERAND_SLOT:
      return workspace.slots[operand.value].arg();
    default:
      return {&no_buffer, KB_IDENTITY_UNKNOWN};
    }
  }

  cl_int enqueue_step(const kb_step &step, const kb_launch &how, const Workspace &workspace,
                      const kb_arg *args) {
    if (step.kernel == KB_NO_KERNEL) {
      const kb_constant &constant = network_.constants[step.operands[0].value];
      kb_transfer transfer{};
      transfer.queue = how.queue;
      transfer.wait = how.wait;
      transfer.wait_count = how.wait_count;
      transfer.event = how.event;
      transfer.route = KB_ROUTE_DIRECT;
      return kb_write_buffer(&transfer, workspace.slots[step.operands[1].value].handle(), 0,
                             constant.size, network_.bytes + constant.offset);
    }
    const kb_kernel &kernel = kernel_at(step.kernel);
    step_args_.clear();
    for (const kb_operand &operand : std::span(step.operands, kernel.parameter_count))
      step_args_.push_back(arg_of(operand, workspace, args));
    return kb_enqueue(&kernel, &how, step_args_.data());
  }

  /// Returns the last step's event, if the launch needs one.
  Ref<cl_event> enqueue_steps(const kb_launch &how, const kb_arg *args) {
    const bool in_order = is_in_order(how.queue);
    const std::lock_guard lock(mutex_);
    upload_constants(how.queue);
    Workspace &workspace = workspace_of(how.queue);
    std::vector<cl_event> wait(how.wait, how.wait + how.wait_count);
    // The run before uses the same slots. One that has failed is no concern of this one's.
    Ref<cl_event> last = workspace.last_step;
    if (is_pending(last))
      wait.push_back(last.handle());
    std::erase_if(last_loads_, [](const Ref<cl_event> &load) { return !is_pending(load); });

    const size_t earlier_runs = last_loads_.size();
    for (const kb_step &step : steps()) {
      const bool is_load = step.kernel == KB_NO_KERNEL;
      const bool ends_launch = &step == &steps().back() && (how.event || how.blocking);
      cl_event event = nullptr;
      kb_launch part{};
      part.queue = how.queue;
      part.global = step.range;
      part.wait = wait.empty() ? nullptr : wait.data();
      part.wait_count = wait.size();
      part.event = !in_order || is_load || ends_launch ? &event : nullptr;
      if (const cl_int status = enqueue_step(step, part, workspace, args))
        fail(status, "at ", step.label, ": ", std::string(kb_last_error()));
      last = Ref<cl_event>(event);
      wait.assign(in_order ? 0 : 1, event);
      if (!in_order)
        workspace.last_step = last;
      if (is_load) {
        last_loads_.resize(earlier_runs + 1);
        last_loads_.back() = last;
      }
    }
    return last;
  }

  const kb_kernel &kernel_;
  const kb_network &network_;
  const Ref<cl_context> context_;
  const kb_plan &plan_;
  const char *plan_name_; ///< Valid after the module has gone.
  const std::vector<size_t> parameter_bytes_;
  const std::set<uint32_t> read_parameters_;

  std::mutex mutex_; ///< Keeps the steps of runs that share slots from mingling.
  std::vector<NetworkBuffer> constants_;
  bool has_constants_ = false;
  std::map<cl_command_queue, Workspace> workspaces_;
  std::uint64_t runs_ = 0;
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
  return guard(__func__, kernel, [&] {
    check_launch(*how);
    check_no_range(*how);
    kb_launch on_queue = *how;
    on_queue.queue = resolved(how->queue);
    const auto runner = PerDevice<Runner>::find(kernel, on_queue.queue);
    runner->run(on_queue, args);
    note_implementation(runner->plan_name());
  });
}

cl_int prepare_network(const kb_kernel *kernel, cl_command_queue queue) {
  return guard(__func__, kernel, [&] { PerDevice<Runner>::find(kernel, queue)->prepare(queue); });
}

} // namespace

void release_networks(const kb_module *module, cl_context context) {
  PerDevice<Runner>::release(module, context);
}

} // namespace kernelbind::builtins

const kb_server kb_network_server = {
    kernelbind::builtins::run_network, kernelbind::builtins::prepare_network, {}};
