// Runs the plans of <kernelbind/network_abi.h>.
#include "builtins/buffers/checks.hpp"
#include "builtins/buffers/constants.hpp"
#include "builtins/common/kernel_objects.hpp"
#include "builtins/dispatch/server.hpp"
#include "builtins/network/commands.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <set>

namespace kernelbind::builtins {
namespace {

/// A network on one device of one context.
class Runner {
public:
  Runner(const kb_kernel *kernel, cl_command_queue queue)
      : tables_(*kernel), device_(queue), plan_(tables_.choose_plan(queue)),
        plan_name_(intern(plan_.name)),
        parameter_bytes_(tables_.network.parameter_bytes,
                         tables_.network.parameter_bytes + kernel->parameter_count),
        read_parameters_(find_read_parameters()), weights_(tables_, plan_) {
    static std::once_flag once;
    std::call_once(once, [] { check(kb_watch_switches(make_way)); });
  }

  void build(cl_command_queue queue) {
    const Workspaces::Lock workspace(workspaces_, queue);
    update_schedule(queue);
    if (!is_plain(device_))
      schedule_->build_in_turn(queue);
  }

  void run(const kb_launch &how, const kb_arg *args) {
    const std::span parameters(tables_.kernel.parameters, tables_.kernel.parameter_count);
    for (size_t index = 0; index < parameters.size(); ++index)
      if (!args[index].value)
        fail(CL_INVALID_KERNEL_ARGS, "argument '", parameters[index].name, "' was not given");
    check_buffers(parameters, parameter_bytes_, {}, args, device_.context.get());
    for (const uint32_t index : read_parameters_)
      if (info<cl_mem_flags>(buffer_of(args[index]), CL_MEM_FLAGS) & CL_MEM_WRITE_ONLY)
        fail(CL_INVALID_MEM_OBJECT, "argument '", parameters[index].name,
             "' is write-only, and would be read");
    const Ref<cl_event> done = enqueue(how, args);
    collect_constants();
    finish_launch(how, done);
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

  /// The inputs, and any output from which another is computed.
  std::set<uint32_t> find_read_parameters() const {
    std::set<uint32_t> found;
    for (const kb_step &step : std::span(plan_.steps, plan_.step_count)) {
      if (step.kernel == KB_NO_KERNEL)
        continue;
      const kb_kernel &kernel = tables_.kernel_at(step.kernel);
      for (size_t index = 0; index < kernel.parameter_count; ++index)
        if (step.operands[index].kind == KB_OPERAND_PARAMETER &&
            !is_written(kernel.parameters[index]))
          found.insert(step.operands[index].value);
    }
    return found;
  }

  /// The weights are uploaded while the programs are built.
  void update_schedule(cl_command_queue queue) {
    if (schedule_ && schedule_->is_current())
      return;
    schedule_.reset();
    prepared_.reset();
    const bool uses_threads = is_plain(device_);
    std::future<void> upload = std::async(uses_threads ? std::launch::async | std::launch::deferred
                                                       : std::launch::deferred,
                                          [&] { weights_.upload(queue, uses_threads); });
    auto made = std::make_shared<const Schedule>(tables_, plan_, device_, queue);
    upload.get();
    schedule_ = std::move(made);
  }

  /// The queue's commands, with their preparations enqueued.
  Commands &find_commands(const Workspaces::Lock &workspace, cl_command_queue queue,
                          const kb_arg *args) {
    update_schedule(queue);
    auto *known = static_cast<Commands *>(workspace->commands.get());
    if (known && known->schedule == schedule_ && known->prepared->status() >= CL_COMPLETE)
      return *known;
    workspace->commands.reset();

    // Waiting for another queue's preparation could deadlock, so this one then makes its own.
    const bool shares = prepared_ && prepared_->status() == CL_COMPLETE;
    const auto made = std::make_shared<Commands>(tables_, plan_, schedule_, weights_,
                                                 shares ? prepared_ : nullptr, device_, queue);
    made->check_buffers(args);
    if (!shares) {
      // It waits for none of the run's events, whose failure would spoil the weights.
      kb_launch on_queue{};
      on_queue.queue = queue;
      Chain chain(on_queue);
      made->prepare(chain);
      if (!prepared_ || prepared_->status() < CL_COMPLETE)
        prepared_ = made->prepared;
    }
    workspace->commands = made;
    return *made;
  }

  /// Returns the last command's event, if the launch needs one.
  Ref<cl_event> enqueue(const kb_launch &how, const kb_arg *args) {
    Chain chain(how);
    const Workspaces::Lock workspace(workspaces_, how.queue);
    Commands &commands = find_commands(workspace, how.queue, args);
    if (!chain.in_order) {
      // The previous run uses the same slots. If it has failed, that must not fail this one.
      for (const Ref<cl_event> *earlier : {&workspace->last_use, &commands.prepared->writing})
        if (is_pending(*earlier))
          chain.wait_for(earlier->get());
    }
    const auto note_use = [&] {
      if (!chain.in_order && chain.last)
        workspace->last_use = chain.last;
      has_launched_.store(true, std::memory_order_relaxed);
    };
    try {
      commands.enqueue(chain, args, how.event || how.blocking);
    } catch (...) {
      note_use();
      throw;
    }
    note_use();
    return std::move(chain.last);
  }

  const NetworkTables tables_;
  const Device device_;
  const kb_plan &plan_;
  const char *plan_name_; ///< Valid after the module has gone.
  const std::vector<size_t> parameter_bytes_;
  const std::set<uint32_t> read_parameters_;
  std::atomic<bool> has_launched_ = false;

  Weights weights_;
  std::shared_ptr<const Schedule> schedule_;
  std::shared_ptr<PreparedWeights> prepared_;
  Workspaces workspaces_{8}; ///< Its lock also guards the three members above.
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

cl_int build_network(const kb_kernel *kernel, cl_command_queue queue) {
  return guard_served(__func__, kernel, [&] { per_device<Runner>(kernel, queue)->build(queue); });
}

} // namespace
} // namespace kernelbind::builtins

const kb_server kb_network_server = {
    kernelbind::builtins::run_network, kernelbind::builtins::build_network, {}};
