// Drives a group's transfers: on the thread that waits for one, and else on a thread of its own.
#pragma once

#include "leg.hpp"

#include <condition_variable>
#include <functional>
#include <thread>

namespace kernelbind::mpi {

/// What one call starts.
struct Transfer {
  std::vector<std::unique_ptr<Leg>> legs;
  /// A user event that gets the outcome.
  kb::event event;
  /// Whether the call waits for the outcome, and so reports a failure itself.
  bool awaited = true;
  bool is_on_gpu = false;
  std::shared_ptr<kb_trace_span> span;

  bool has_outcome = false;
  Failure failure;
};

class Engine {
public:
  Engine(MPI_Comm control, MPI_Comm data) : network_(control, data) {}

  Workspace &workspace() { return network_.workspace; }
  void set_timeout(Clock::duration timeout);

  /// Throws the failure of a transfer that is awaited.
  void run(const std::shared_ptr<Transfer> &transfer);

  /// As kb_mpi_wait.
  Failure wait();

  struct Closed {
    Failure failure;
    /// False if MPI or a device may still use this object's memory.
    bool cleanly;
  };

  Closed close();

private:
  using Lock = std::unique_lock<std::mutex>;

  Activity step();
  void settle(Transfer &transfer);
  void drive_until(Lock &lock, const std::function<bool()> &done);
  void work();
  void stop_worker();
  void abandon_all(const kb::error &error);

  Network network_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::list<std::shared_ptr<Transfer>> transfers_;
  Failure unreported_;
  int drivers_ = 0;
  bool stopping_ = false;
  std::thread worker_;
};

} // namespace kernelbind::mpi
