// A schedule on one queue: its intermediate buffers, and a flat list of what a run enqueues.
//
// A command's first launch takes the core's usual path, which checks it. It then gets a cl_kernel
// of its own with its arguments set, so that a later launch is one call of the driver.
#pragma once

#include "builtins/network/schedule.hpp"
#include "builtins/network/weights.hpp"

namespace kernelbind::builtins {

/// What the preparations of a schedule make of the weights. Queues share it once it is written.
struct PreparedWeights {
  std::vector<std::vector<OwnBuffer>> buffers; ///< For each call.
  Ref<cl_event> writing;                       ///< Null once it is known to be written.

  /// CL_COMPLETE, or the status of the event.
  cl_int status();
};

/// One thread uses it at a time.
class Commands {
public:
  /// Without `prepared`, it has its own, which prepare() must write.
  Commands(const NetworkTables &tables, const kb_plan &plan,
           std::shared_ptr<const Schedule> its_schedule, Weights &weights,
           std::shared_ptr<PreparedWeights> its_prepared, const Device &device,
           cl_command_queue queue);

  /// Checks each call of a built-in against its entry. Once will do, as each run's own buffers are
  /// checked to be of the same sizes.
  void check_buffers(const kb_arg *ports) const;
  /// Enqueues the preparations that run only once.
  void prepare(Chain &chain);
  /// Enqueues a run. If that fails, Chain::last is still of the last command that was enqueued.
  void enqueue(Chain &chain, const kb_arg *ports, bool needs_event);

  const std::shared_ptr<const Schedule> schedule;
  const std::shared_ptr<PreparedWeights> prepared;

private:
  /// Arguments, of which some are the run's own.
  struct Arguments {
    struct Port {
      cl_uint argument, parameter;
    };
    std::vector<kb_arg> values;
    std::vector<Port> ports;

    void fill(const kb_arg *given);
  };

  struct Command {
    const Schedule::Call *call;
    const Launch *launch; ///< Null for a whole call.
    Arguments arguments;
    bool is_checked = false;
    Ref<cl_kernel> kernel = {};
    kb_range local = {};
  };

  Arguments arguments_of(const kb_step &step) const;
  void add(std::vector<Command> &list, const Schedule::Call &call,
           const std::vector<Launch> &launches, std::span<const OwnBuffer> keep);
  void enqueue_through_core(Command &command, kb_launch &how);
  static void bind(Command &command, cl_command_queue queue);
  static cl_int enqueue_bound(const Command &command, const kb_launch &how);

  const NetworkTables &tables_;
  Weights &weights_;
  const bool binds_kernels_;
  std::vector<OwnBuffer> slots_;
  /// The calls share these. `keep_` is for the preparations that are a part of each run.
  std::vector<OwnBuffer> scratch_, keep_;
  std::vector<Command> preparation_, run_;
};

} // namespace kernelbind::builtins
