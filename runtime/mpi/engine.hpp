// Polls a group's transfers, on a thread that waits for one, or else on a thread of its own.
#pragma once

#include "operation.hpp"

#include <condition_variable>
#include <thread>

namespace kernelbind::mpi {

/// What one call starts.
struct Transfer {
  /// None if it has no device side.
  std::optional<Ordering> order;
  std::vector<std::unique_ptr<Operation>> operations;
  /// A user event that gets the outcome.
  kb::event event;
  /// Whether the call waits for the outcome, and so reports a failure itself.
  bool awaited = true;
  std::unique_ptr<kb_trace_span, void (*)(kb_trace_span *)> span{nullptr, kb_end_trace_span};

  /// Whether its call has yet to return, and polls it until then.
  bool is_attended = false;
  bool has_outcome = false;
  MaybeError failure;
};

class Engine {
public:
  Engine(MPI_Comm control, MPI_Comm data) : group_(control, data) {}

  Workspace &workspace() { return group_.workspace; }
  void set_timeout(Clock::duration timeout);

  /// Throws the failure of a transfer that is awaited.
  void run(const std::shared_ptr<Transfer> &transfer);

  /// As kb_mpi_wait.
  MaybeError wait();

  struct Closed {
    MaybeError failure;
    /// False if MPI or a device may still use this object's memory.
    bool cleanly;
  };

  Closed close();

private:
  using Lock = std::unique_lock<std::mutex>;

  Activity step();
  void update_outcome(Transfer &transfer);
  void poll_until(Lock &lock, const auto &done);
  bool needs_worker() const;
  void begin(Transfer &transfer);
  void attend(Lock &lock, Transfer &transfer);
  void work();
  void stop_worker();
  void abandon_all(const kb::error &error);

  GroupState group_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::list<std::shared_ptr<Transfer>> transfers_;
  MaybeError unreported_;
  int pollers_ = 0;
  bool stopping_ = false;
  std::thread worker_;
};

} // namespace kernelbind::mpi
