// A plan as one device runs it: the implementation of each step, with its programs built.
#pragma once

#include "builtins/dispatch/service.hpp"
#include "builtins/network/tables.hpp"

namespace kernelbind::builtins {

/// Whether threads may build for the device at once, and whether its kernels need nothing from the
/// core but to be enqueued. Boards and simulators need more.
bool is_plain(const Device &device);

/// Throws the thread's last error, with the step's name ahead of it.
[[noreturn]] void fail_at(const kb_step &step, cl_int status);

/// Calls `action`, and names the step, and its built-in, in what that throws.
void at_step(const NetworkTables &tables, const kb_step &step, const auto &action) {
  const bool is_builtin = step.kernel != KB_NO_KERNEL && tables.kernel_at(step.kernel).extension;
  const cl_int status = is_builtin ? guard_served("", &tables.kernel_at(step.kernel), action)
                                   : guard(nullptr, action);
  if (status != CL_SUCCESS)
    fail_at(step, status);
}

class Schedule {
public:
  struct Call {
    const kb_step *step;
    /// Both are null for a load and for a generated kernel.
    Service *service = nullptr;
    std::shared_ptr<const Service::Route> route = {};
    /// Null for a load, and where the route does more than launch kernels.
    std::shared_ptr<const Passes> passes = {};
    /// Whether its preparation reads only frozen weights, so that it need run only once.
    bool prepares_once = false;
  };

  /// On a plain device it builds all the programs, side by side. On another it builds only those of
  /// tuned implementations.
  Schedule(const NetworkTables &tables, const kb_plan &plan, const Device &device,
           cl_command_queue queue);

  /// False once the user has chosen other implementations.
  bool is_current() const;
  const std::vector<Call> &calls() const { return calls_; }

  /// For a device that is not plain, builds the rest in turn.
  void build_in_turn(cl_command_queue queue) const;

private:
  struct Used {
    std::shared_ptr<Service> service;
    unsigned choice_count;
  };

  void resolve(Call &call, cl_command_queue queue, bool builds);
  void build_in_parallel(cl_command_queue queue);

  const NetworkTables &tables_;
  std::map<uint32_t, Used> services_; ///< By the kernel's index.
  std::vector<Call> calls_;
};

} // namespace kernelbind::builtins
